/** What it takes to draw arrows, in the game and in the dashboard. */

/** The nodes on the shortest path along the arrows, both ends included. @type {(links: string[], from: string, to: string) => string[] | undefined} */
function shortestPath(links, from, to) {
	if (from === to) return [to];
	const onward = links.filter((link) => link[0] === from).map((link) => shortestPath(links, link[2], to));
	const [shortest] = onward.filter((nodes) => nodes !== undefined).sort((a, b) => a.length - b.length);
	return shortest && [from, ...shortest];
}

/** In the picture's units. @type {(picture: any, event: PointerEvent) => DOMPoint} */
export const pointIn = (picture, event) =>
	new DOMPoint(event.clientX, event.clientY).matrixTransform(picture.getScreenCTM()?.inverse());

/**
 * Drawing an arrow again removes it, and drawing its opposite turns it round. `loop` has the nodes of any that it makes.
 * @param {string[]} links @param {string} link
 */
export function toggled(links, link) {
	const others = links.filter((other) => other !== link && other !== `${link[2]}>${link[0]}`);
	const back = shortestPath(others, link[2], link[0]);
	return { links: links.includes(link) ? others : [...others, link].sort(), loop: back && [link[0], ...back] };
}
