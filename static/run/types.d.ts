/** One screen, as the server sends it. Its other keys depend on its kind. */
interface Step {
	seq: number;
	step: string;
	kind: string;
	progress: number;
	/** Only on the steps of a block. */
	block: number;
	[key: string]: any;
}

interface End {
	outcome: "finished" | "screened_out" | "closed" | "withdrawn";
	code?: string;
	url?: string;
	service?: string;
	/** The key of the text that says what to do next. */
	advice?: string;
	debrief?: string;
	/** Says which block was drawn to count, if one was. */
	drawn?: string;
	added_text: Record<string, string>;
	lab_url?: string;
}

/** Where the server has the run: `next` responses are stored. */
interface State {
	next: number;
	steps: Step[];
	end?: End;
}

/** What is needed to draw one task's steps. In a study with parts it changes as the visit goes on. */
interface Setup {
	/** Its name, which is empty in a flat study. */
	setup: string;
	/** The address of the module that exports `task`. */
	script: string;
	styles: string[];
	/** The key of a text for the start of each block, if it may not count for points. */
	pay_note: string | null;
	settings: Record<string, any>;
	text: Record<string, string>;
	guide: { name: string; html: string }[];
}

interface Config extends Setup {
	url: string;
	key: string;
	/** The address of each of the study's images that the visit shows, by name. */
	images: Record<string, string>;
	state: State;
}

/** Gives the answer to the step on show. False means that the press was ignored. */
type Respond = (answer: unknown, event: Event) => boolean;

interface View {
	element: HTMLElement;
	/** Takes the focus in place of the heading. */
	focus?: HTMLElement;
	/** A page to read keeps its pictures whole. Any other screen is fitted into the window. */
	scrolls?: boolean;
	/** How long the view stays after its answer, in ms, for an animation. */
	linger?: number;
	/** A view with a stimulus starts blank, and stays up for the following steps that it `continues`. */
	stimulus?: {
		/** How long it stays blank after an answer, in ms, so that two identical trials look like two. */
		gap: number;
		continues(step: Step): boolean;
		/** Shows the stimulus, and returns what a screen reader says. */
		show(step: Step): (Node | string)[];
		hide(): void;
	};
}

type MakeView = (step: Step, respond: Respond) => View;

/** What a task's script exports as `task`. */
interface Task {
	views: Record<string, MakeView>;
	/**
	 * For kinds of step that come after the first trial, the address of a module that exports the view under that name.
	 * It is fetched once the first trial is answered.
	 */
	laterViews?: Record<string, URL>;
	/** The ways of answering a pretest question. Without one, its options are buttons. */
	controls?: Record<string, (step: Step, respond: Respond) => HTMLElement>;
	/** The picture for a page of instructions. */
	picture?(page: string): HTMLElement;
	/** The picture for the start of a block. */
	greeting?(block: number, step?: Step): HTMLElement;
	/** Sheets that can be opened at any time, by the key of their title. */
	sheets?: Record<string, () => HTMLElement>;
}

/** One question of a questionnaire. Which of its keys matter depends on its kind. */
interface Question {
	name: string;
	label: string;
	kind: "choice" | "several" | "likert" | "slider" | "number" | "text";
	options: string[];
	minimum: number;
	maximum: number;
	low: string;
	high: string;
	required: boolean;
	/** For free text, the most characters that the server takes. */
	longest: number;
	/** For a number. */
	rule: NumberRule;
}

/** Regular expressions for the spellings of a number, and the signs that stand for those in them. */
interface NumberRule {
	ambiguous: string;
	plain: string;
	/** Its first group is the thousands mark. */
	grouped: string;
	signs: Record<string, string>;
}

/** What has been entered on a step and not yet submitted. */
interface Draft {
	kept: any;
	keep(value: unknown): void;
}
