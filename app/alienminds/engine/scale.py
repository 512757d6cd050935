"""The words of the scale from 0 to 100, which static/run/scale.js draws for any task that asks for a rating."""

SCALE_TEXT = {
    "rating_none": "No rating yet",
    "rating_hint": "Press the line, or use the arrow keys.",
    "rating_empty": "Choose a point on the line first.",
}
SCALE_LABELS = {
    "rating_hint": "How to use the scale",
    "rating_none": "The scale before a rating, for screen readers",
    "rating_empty": "After submitting with no rating",
}
"""What the Texts page calls them."""
