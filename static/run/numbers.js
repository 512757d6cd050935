/** Reads a typed number, in the digits of any script. The rule is that of typed_numbers.py, and comes with the step. */

/** @type {(pattern: string, text: string) => RegExpMatchArray | null} */
const fullMatch = (pattern, text) => text.match(`^(?:${pattern})$`);

/** Unicode puts each script's digits in a run from zero to nine. @param {string} digit */
function digitValue(digit) {
	const code = digit.codePointAt(0) ?? 0;
	let zero = code;
	while (/\p{Nd}/u.test(String.fromCodePoint(zero - 1))) zero--;
	return `${(code - zero) % 10}`;
}

/**
 * The values that a text could mean: none, one, or for `1,500` the fraction and the whole number.
 * @param {NumberRule} rule @param {string} text
 */
export function possibleValues(rule, text) {
	const tidy = text
		.normalize("NFKC")
		.trim()
		.toLowerCase()
		.replace(/\p{Nd}/gu, digitValue)
		.replace(/./gu, (sign) => rule.signs[sign] ?? sign);
	const plain = (/** @type {string} */ digits) => Number(digits.replace(",", "."));
	if (fullMatch(rule.ambiguous, tidy)) return [plain(tidy), Number(tidy.replace(/[.,]/, ""))];
	if (fullMatch(rule.plain, tidy)) return [plain(tidy)];
	const mark = fullMatch(rule.grouped, tidy)?.[1];
	return mark ? [plain(tidy.replaceAll(mark, ""))] : [];
}

/** A number as `possibleValues` takes it back, which for three decimals needs a fourth. @type {(rule: NumberRule, value: number) => string} */
export const unambiguous = (rule, value) => (fullMatch(rule.ambiguous, `${value}`) ? `${value}0` : `${value}`);
