/** The page's import map points this name at the script of the look that the study's mechanism names. */
declare module "look" {
	export const look: Look;
}

/** A way of giving a network. `answer` returns nothing where it is not ready, and says why. */
interface Control {
	element: HTMLElement;
	answer(): string | undefined;
}

/** How many nodes a block has. Where letters are dealt, it is the study's node at each place, such as "CAB". */
type Nodes = number | string;

/** One of the variables of a researcher's own story. */
interface Variable {
	name: string;
	on: string;
	off: string;
	picture_on: string;
	picture_off: string;
}

/** A block's nodes, as its steps give them. Block 0 is the example, and `nodes` is otherwise the study's. */
interface BlockNodes {
	block?: number;
	nodes?: Nodes;
}

/** `zapped` is the test: "" for none made, "B", "A C=0", or "none" for one that fixes nothing. */
interface Trial {
	words: string[];
	zapped: string;
}

interface StageOptions extends BlockNodes {
	network?: string;
	/** Whether a trial is shown. */
	withTrial?: boolean;
	/** `withArcs` and `withIntervention` leave room above and below the nodes. */
	withArcs?: boolean;
	withIntervention?: boolean;
}

/** How the nodes are drawn, such as aliens or the lights of a device. */
interface Look {
	/** A node's word as it is read out. */
	word(word: string, fixed?: boolean, variable?: Variable): string;
	/** A node's word in the list of trials. */
	cell(word: string, variable?: Variable): Node[];
	/** A small picture of a network, where letters in discs will not do. */
	compact?(network: string, nodes?: Nodes): SVGElement;
	/** A trial of five nodes for each of the first pages of instructions. */
	examples: Record<string, string>;
	/** The test in those trials, where they could not happen without one. */
	exampleIntervention?: string;
	/** An example word for node `i` with no links, given what a test fixes it to. */
	wordWithoutLinks(i: number, fixed?: string): string;
	/** Whether the newest trial can stay on the nodes while arrows are drawn between them. */
	showsTrialUnderDrawing?: boolean;
	draw(options: StageOptions): {
		picture: SVGElement;
		/** The element that holds each node's word. */
		readouts: HTMLElement[];
		show(words: string[], fixed: Map<string, string>): void;
	};
}
