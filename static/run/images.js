/** Loads the study's images while the instructions are read, so that no timed screen waits for one. */

import { pause } from "../shared/dom.js";
import { config } from "./page.js";

const RETRY_MS = 2000;
const PATIENCE_MS = 700;

/** @param {string} url @returns {Promise<HTMLImageElement>} */
async function load(url) {
	for (;;) {
		const image = new Image();
		const arrived = await new Promise((resolve) => {
			Object.assign(image, { onload: () => resolve(true), onerror: () => resolve(false), src: url });
		});
		// A browser that is short of memory declines to decode ahead, and does it when the image is shown.
		if (arrived)
			return image.decode().then(
				() => image,
				() => image,
			);
		await pause(RETRY_MS);
		for (const shown of document.images) if (shown.src === image.src) shown.src = url;
	}
}

/** It holds on to the images, so that the browser keeps them at hand. It never fails, but keeps trying. */
const loaded = Promise.all(Object.values(config.images).map(load));

/** Only instructions are shown before every image is there. @type {(step: Step, say: (key: string) => void) => Promise<void>} */
export async function readyFor(step, say) {
	if (step.kind === "guide") return;
	let said = false;
	const timer = setTimeout(() => {
		said = true;
		say("loading");
	}, PATIENCE_MS);
	await loaded;
	clearTimeout(timer);
	if (said) say("");
}
