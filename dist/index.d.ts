/** Digests of what shaped a review besides its commits, by which `aggregate` knows that results belong together. */
declare interface Basis {
    /** Of the base's config and lenses. Null when `--config` or a lens file stood in for them. */
    settings: string | null;
    /** Of the release's own briefs and defaults, which `settings` covers too. The first release did not write it. */
    release?: string;
    /** Of the pull request's title and description. Null when none was read. */
    description: string | null;
}

/** A second model's test of a blocker. It becomes a concern if `refuted`, or if `lowered` because its harm is small. */
declare interface Challenge {
    outcome: (typeof challengeOutcomes)[number];
    model: string;
    /** Empty unless refuted. */
    premise: string;
    /** The model's reason, or why its answer did not count or could not be had. */
    reason: string;
    evidence: Evidence | null;
}

declare const challengeOutcomes: readonly ['upheld', 'refuted', 'lowered', 'unavailable'];

declare interface ChildReport {
    run: string;
    title: string;
    status: RunStatus;
    reason: string | null;
    /** Where it left its work, as in `delivery`. */
    ref: string | null;
    branch: string | null;
    url: string | null;
}

/**
 * Runs a workflow, or goes on with a run, and resolves to the report that `drive run --format json` prints. A run that
 * fails, parks or is interrupted resolves too. It rejects when the run cannot start.
 */
export declare function drive(options: DriveOptions): Promise<RunReport>;

export declare type DriveOptions = ProjectOptions & (StartRunOptions | ResumeRunOptions) & {
    /** Gets the run's id as soon as there is one, so that the run can be resumed even if `drive` rejects. */
    onRunId?: (id: string) => void;
};

/** A model's finding whose evidence did not check out. It gates nothing. */
declare interface DroppedFinding {
    title: string;
    reason: string;
    severity: Finding['severity'];
}

/** Environment variables. Entry points read `process.env` and pass it down; nothing else does. */
declare type Environment = Readonly<Record<string, string | undefined>>;

/** A citation that code has checked. */
declare interface Evidence {
    /** A full commit id, or `#N` for a pull request or issue. */
    ref: string;
    /** Null when the quote is from the commit's message, or the pull request's text. */
    path: string | null;
    line: number | null;
    quote: string;
}

declare type FileStatus = 'added' | 'modified' | 'deleted' | 'renamed' | 'copied';

export declare interface Finding {
    /** From the rule, path, redacted quote and which occurrence it is, so it survives rewording and moved lines. */
    id: string;
    /** `<lens>/<name>`; a model's findings have `<lens>/model`. */
    rule: string;
    severity: Severity;
    /** One line. */
    title: string;
    /** Prose, in which `backticks`, code fences, `> quotes` and `- lists` may appear. */
    body: string;
    /** Null for a finding about the description or a commit message. */
    path: string | null;
    line: number | null;
    /** The last line of the quote. */
    endLine: number | null;
    side: Side;
    quote: string;
    /** Full commit ids. */
    commits: string[];
    evidence: Evidence[];
    /** Replacement text for `line` to `endLine`. */
    suggestion: string | null;
    /** The quoted lines with a little of what surrounds them, redacted. */
    excerpt: {
        startLine: number;
        lines: string[];
    } | null;
    /** For what a model raised as a blocker. */
    challenge?: Challenge;
    /** In a review that proves: what happened when it was put to the test. */
    proof?: Proof;
    /** A dismissal, or with a null `by` a waiver, has made it a note. `severity` is what it was. */
    settled?: {
        by: string | null;
        reason: string;
        severity: Severity;
    };
    /** On a pull request that was reviewed before: whether it was found then too. */
    status?: 'new' | 'open';
    /** Another finding of this report is the same fault, and is the one that is shown in full. */
    sameAs?: FindingLink;
    /** The findings whose `sameAs` is this one. */
    alsoRaised?: FindingLink[];
}

declare type FindingBrief = Pick<Finding, 'id' | 'severity' | 'title' | 'path'>;

declare interface FindingLink {
    lens: string;
    id: string;
    title: string;
}

declare interface ItemReport {
    item: unknown;
    status: StepStatus | 'undone';
    /** Why it was undone or skipped. */
    reason: string | null;
}

export declare interface LensResult {
    name: string;
    verdict: LensVerdict;
    /** Null when only probes ran. */
    model: string | null;
    /** Why the lens could not finish. A lens with a blocker is `fail` even so. */
    error: string | null;
    summary: string;
    /** Set if the lens passed because no changed file matches its `paths`. */
    notNeeded?: boolean;
    /** Most severe first. */
    findings: Finding[];
    /** On a pull request: blockers and concerns of the round before that are gone. */
    fixed: FindingBrief[];
    dropped: DroppedFinding[];
    /** The rules of the probes that ran. */
    probes: string[];
    /** In a review that proves, for the lens that ran the tests. */
    tests?: TestSummary;
    /** What the model looked at beyond the dossier, one line for each tool call. */
    read: string[];
    /** Changed files that the model should have reviewed and did not. */
    unreviewed: string[];
    /** What the reader should know about this lens: checks that did not apply, a model without tools. */
    notices: string[];
    /** Whether the model's findings are a stored result for the same input. */
    cached: boolean;
    /** The challenges' included. */
    usage: Usage;
    /** By the config's `prices`. Null without a price for each model that was used. */
    cost: number | null;
    durationMs: number;
}

declare type LensVerdict = 'pass' | 'fail' | 'error';

/** What a run tells its caller while it works. */
export declare type Progress = {
    kind: 'step';
    text: string;
} | {
    kind: 'lens';
    lens: string;
    text: string;
} | {
    kind: 'lens-done';
    result: LensResult;
};

/** Where drive works, and whom it tells. */
declare interface ProjectOptions {
    /** The repository, or a folder in it. By default, the process's folder. */
    cwd?: string;
    /** What the paths in `file` and `models` are relative to. By default, `cwd`. */
    startDir?: string;
    /** By default, the process's. A step gets only the variables that its workflow names. */
    env?: Environment;
    /** Interrupts the run, which can then be resumed. */
    signal?: AbortSignal;
    /** Gets notices, and each step's start, masked output and end. */
    onProgress?: (event: RunProgress) => void;
    /** By default, a warning goes to `onProgress` as a notice. */
    onWarning?: (text: string) => void;
    /**
     * If the run parks, open a GitHub issue, and post to `SLACK_WEBHOOK_URL` if that is set. On Actions it always does.
     */
    announce?: boolean;
    /** Makes a `review` step with no model an error. By default it then runs only the probes. */
    requireModel?: boolean;
    /** Secrets that no workflow may pass into a sandbox. */
    withheld?: readonly string[];
}

/** How to see a finding for oneself: at the head, write `files`, apply `patch`, and run `command`. */
export declare interface Proof {
    status: (typeof proofStatuses)[number];
    /** Null if nothing was run. */
    command: string | null;
    /** Text by path: the test to paste. */
    files: Record<string, string>;
    /** The end of what the command printed. */
    output: string;
    /** An edit, as `git apply` takes it. */
    patch?: string;
    /** One sentence on what the runs showed, or why there were none. */
    reason?: string;
    /** The finding's `suggestion` makes the reproduction pass, and the tests still pass with it. */
    verified?: boolean;
}

declare const proofStatuses: readonly ['reproduced', 'not-reproduced', 'not-tried'];

/** The result of a review, as `--format json` prints it. Secrets are already redacted; other text is untrusted. */
export declare interface Report {
    version: typeof REPORT_VERSION;
    verdict: SwarmVerdict;
    /** `🎯 review-swarm: ...`. */
    line: string;
    /** False in a trial, where a failed review stops nothing. Absent if the config was not read, which counts as true. */
    enforced?: boolean;
    change: ReportedChange;
    lenses: LensResult[];
    /** Whether every lens in the base's config ran. Only then may the run write the status and the verdict comment. */
    complete: boolean;
    /** Absent from a run that reached no verdict. */
    basis?: Basis;
    /** The files that the config extends, in the order in which they apply. Absent if there are none. */
    extends?: ReportedExtension[];
    /** What the reader should know about the whole run: what went unchecked, what could not be read. */
    notices: string[];
    durationMs: number;
}

declare const REPORT_VERSION = 1;

declare interface ReportedChange {
    /** The merge base. */
    base: string;
    head: string;
    pr: number | null;
    /** The pull request's title, else the subject of the only commit, else empty. */
    title: string;
    /** Whether `head` is a snapshot of work that is not committed. */
    uncommitted: boolean;
    files: ReportedFile[];
}

declare interface ReportedExtension {
    /** `OWNER/REPO/PATH@REF`, or `./PATH` in the repository under review. */
    file: string;
    /** The commit that it was read at. */
    commit: string;
    /** The lenses whose files lie beside it. */
    lenses: string[];
}

declare interface ReportedFile {
    path: string;
    oldPath: string | null;
    status: FileStatus;
    /** Why the file was not read: `binary`, `ignored`, `generated`, `submodule`, ... */
    skipped: string | null;
    additions: number;
    deletions: number;
    /** What a diff does not show: a changed mode, a link's target, an encoding, masked secrets. */
    notes: string[];
}

/** A run that exists. With no order, one that is interrupted goes on, and any other is only reported. */
declare interface ResumeRunOptions extends RunOrders {
    /** A run's id, or `latest`. */
    run: string;
    file?: never;
    id?: never;
}

/**
 * Reviews a change, and resolves to the report that `lens --format json` prints. A failed review resolves too. It rejects
 * when the review cannot start, or is cancelled.
 */
export declare const review: (options?: ReviewOptions) => Promise<Report>;

export declare interface ReviewOptions {
    /** The repository, or a folder in it. By default, the process's folder. */
    cwd?: string;
    /** What to compare with. By default, the remote's default branch, else the local one. */
    base?: string;
    /** The commit to review. By default, the current branch and its uncommitted work. */
    head?: string;
    /** Reviews only what is staged. */
    staged?: boolean;
    /** The message that the staged or uncommitted work is about to be committed with. No line of it is a comment. */
    message?: string;
    /** A pull request's number or URL. */
    pr?: number | string;
    /** The pull request's repository, as `OWNER/NAME`. By default, `origin`. */
    repo?: string;
    /** By default, those of the config. */
    lenses?: string[];
    /** Each is `SPEC` or `LENS=SPEC`, as for `--model`. `['none']` runs the probes alone. */
    models?: string[];
    /** How hard the models think, as for `--effort`. By default, what the config says. */
    effort?: string;
    /** A config file to use in place of the base branch's. */
    config?: string;
    /** Runs the change's tests in a sandbox, as `--prove` does. */
    prove?: boolean;
    /** Files of SARIF or rdjson from your linters, as for `--import`. */
    imports?: string[];
    /** False asks the models even if a result for the same input is stored. */
    cache?: boolean;
    /** Where keys and tokens are read from. By default, `process.env`. */
    env?: Environment;
    /** Cancels the review, which then rejects with the signal's reason. */
    signal?: AbortSignal;
    onProgress?: (event: Progress) => void;
}

/** What a caller can ask of a run that exists. Give at most one of `answer`, `cancel` and `retry`. */
declare interface RunOrders {
    /** The answer to a parked run's question. */
    answer?: string;
    /** The number of the question that `answer` is for. If another question is open by now, the answer is refused. */
    question?: number;
    /** Ends the run as failed. */
    cancel?: boolean;
    /** Why it is cancelled. */
    reason?: string;
    /** Takes up a failed run. Its finished steps stand. */
    retry?: boolean;
    /** With `retry`: this step and those that depend on it are done again, and their work is dropped. */
    from?: string;
}

/** What a run tells its caller while it works. Preparation shows as a step. */
export declare type RunProgress = {
    kind: 'notice';
    text: string;
} | {
    kind: 'started';
    step: string;
    attempt: number;
    item?: {
        number: number;
        of: number;
    };
} | {
    kind: 'output';
    step: string;
    text: string;
} | {
    kind: 'ended';
    step: string;
    status: StepStatus;
    durationMs: number;
};

declare interface RunQuestion {
    /** Counts from 1 in each run. */
    number: number;
    /** Null if it is the merge with the base branch that needs a person. */
    step: string | null;
    text: string;
    /** ISO 8601. Null if it stays open for ever. */
    expiresAt: string | null;
}

/** A drive run, as `--format json` prints it. Secrets are already masked; other text is untrusted. */
export declare interface RunReport {
    version: 1;
    run: string;
    workflow: string;
    status: RunStatus;
    /** The commit that the run started from. */
    base: string;
    /** The commit that holds the work so far. */
    result: string;
    reason: string | null;
    isolation: string;
    /** ISO 8601. */
    startedAt: string;
    /** The time that it has been running, without pauses. */
    durationMs: number;
    steps: StepReport[];
    images: {
        tag: string;
        id: string;
    }[];
    /** Signs that a deliberation was a formality. */
    flags: {
        step: string;
        text: string;
    }[];
    /** What a `report` step says. */
    summary?: RunSummary;
    /** Where a `deliver` step left the work. `branch` and `url` are null if it is only local. */
    delivery: {
        commit: string;
        ref: string;
        branch: string | null;
        url: string | null;
    } | null;
    /** The tokens that it may use, with those that people have granted. Null if the workflow sets no budget. */
    budget: number | null;
    spent: Spent | null;
    /** What a parked run is waiting on. */
    question?: RunQuestion | null;
    cancelledBy?: string | null;
    /** Whether it has failed, and `drive retry` applies to it. */
    retryable?: boolean;
    /** The run whose `run` step started this one. */
    parent?: string;
    /** The runs that its own `run` steps have started. */
    children?: ChildReport[];
}

declare type RunStatus = 'running' | 'completed' | 'failed' | 'parked' | 'interrupted';

/** What a `report` step says of a run. All its text is untrusted. */
declare interface RunSummary {
    headline: string | null;
    sections: {
        title: string;
        lines: string[];
    }[];
}

/** Most severe first. Only a blocker fails a lens. */
declare const severities: readonly ['blocker', 'concern', 'note'];

export declare type Severity = (typeof severities)[number];

/** Which version of a file a line number counts in. */
declare type Side = 'head' | 'base';

/** What was spent on models. It is null where no agent or model has run. */
declare interface Spent {
    /** As the budget counts them: a cached token is a tenth. */
    tokens: number;
    /** In dollars, by the config's `prices`. Null without a price for each model that was used. */
    cost: number | null;
    usage: Usage;
    /** A `command:` agent ran, whose usage is not known. */
    uncounted: boolean;
}

/** A new run, from HEAD. */
declare interface StartRunOptions extends WorkflowRequest, Partial<Record<keyof RunOrders, never>> {
    /** The run's id. If there is a run with this id already, no other is started, and the result is that run's. */
    id?: string;
    run?: never;
}

export declare interface StepReport {
    name: string;
    dependsOn: string[];
    status: StepStatus;
    attempts: number;
    output: string;
    /** Why it failed, was skipped or is parked. */
    reason: string | null;
    durationMs: number;
    /** The path of its log, once it has started. */
    log: string | null;
    /** Over all its attempts. */
    spent: Spent | null;
    /** Its output as a value, if it has completed with one. */
    json?: unknown;
    /** The list of its `forEach`, once that is known. */
    items?: ItemReport[];
}

declare type StepStatus = 'pending' | 'running' | 'completed' | 'failed' | 'skipped' | 'parked';

declare type SwarmVerdict = 'passed' | 'failed' | 'error';

/** What was run to prove a change, apart from what models ran. */
export declare interface TestSummary {
    command: string;
    /** At the head. Null where the runner does not report test by test. */
    passed: number | null;
    failed: number | null;
    /** The edits that were made to see whether a test notices. */
    edits: {
        tried: number;
        noticed: number;
    };
    /** Of all tests, or of some. */
    runs: number;
    /** Checking out and installing. */
    prepareMs: number;
    /** The first run of the whole suite. */
    suiteMs: number;
    /** All runs together. */
    testsMs: number;
}

declare interface Usage {
    requests: number;
    /** All input tokens, the cached ones included. */
    inputTokens: number;
    cachedTokens: number;
    outputTokens: number;
}

/** A workflow file, and what the caller chooses for it. */
declare interface WorkflowRequest {
    /** A path, or `shipped:NAME`. */
    file: string;
    /** Which of the file's workflows. By default, the first. */
    workflow?: string;
    /** Values for `{{NAME}}`. */
    vars?: Record<string, string>;
    /** Each is `SPEC` for every agent, or `AGENT=SPEC`. */
    models?: string[];
    /** With false, a `deliver` step keeps the work on a local ref and pushes nothing. */
    deliver?: boolean;
}

export { }
