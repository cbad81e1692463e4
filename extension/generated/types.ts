// Generated from the Rust types by src/testing/generated.rs. Do not edit.

export type ActionKind = "type" | "edit" | "upload" | "submit" | "disclose" | "navigate" | "other";

export type ActiveTab = { id: number, url: string, title: string, };

/**
 * An event on the connection to the `surefoot` program.
 */
export type AgentEvent = { "kind": "ready" } | { "kind": "command", command: Command, } | { "kind": "unreadable" } | { "kind": "gone", problem: string | null, error: string | null, };

export type Answer = { "kind": "no" } | { "kind": "once" } | { "kind": "for_this_run" } | { "kind": "always" } | { "kind": "text", text: string, };

export type Approval = { 
/**
 * A host. Its subdomains are included.
 */
site: string, permit: Permit, };

export type ApprovalView = { approval: Approval, what: string, };

/**
 * What the toolbar button says while the panel is closed.
 */
export type Badge = { text: string, title: string, tone: Severity, };

/**
 * Whether the step's expectations held before the action.
 */
export type Before = "held" | "unmet" | "unknown";

export type Blocker = { what: string, wayOut: string, };

/**
 * How far a workflow had got when its page unloaded. It is kept in the tab's session storage.
 */
export type Bookmark = { version: number, started: number, 
/**
 * The step that was under way.
 */
step: number, 
/**
 * Its action had been sent, so it is only verified.
 */
sent: boolean, passed: Array<string>, 
/**
 * A hash of the workflow's steps, so that another workflow does not resume from it.
 */
fingerprint: number | null, 
/**
 * What the page knew of the action when it unloaded.
 */
departure: Departure | null, 
/**
 * Why the step failed, if it did before the next page had come.
 */
error: string | null, 
/**
 * The value of `{{unique}}`, which must be the same in the next page.
 */
unique: string | null, };

export type Budget = { steps: number, millis: number, tokens: number, };

export type Button = "left" | "right";

export type CalendarMonth = { 
/**
 * The text around its days. Several months may share one.
 */
heading: string, 
/**
 * What the markup calls its 15th day.
 */
labels: Array<string>, 
/**
 * From the first day to the last.
 */
days: Array<string>, };

export type Call = { operation: Operation, 
/**
 * A hinted screenshot comes with the reply.
 */
screenshot: boolean, timeout: number | null, 
/**
 * Used if the session has no model yet.
 */
model: ModelSettings | null, vars: { [key in string]: string }, 
/**
 * The files that its upload steps name.
 */
files: Array<UserFile>, };

export type CaretStep = { number: number, sentence: string, hasTarget: boolean, };

/**
 * What has happened since the baseline, in every frame and across navigations. Background activity is left out.
 */
export type Changes = { 
/**
 * Changes to the DOM. Focus and hover styling on the target are not among them.
 */
mutations: number, lastMutation: number | null, 
/**
 * Visible text that appeared, whether or not it still shows, a line for each block.
 */
came: Array<string>, went: Array<string>, lastText: number | null, 
/**
 * How many lines in `came` are buttons or links.
 */
offered: number, 
/**
 * Elements were added or removed.
 */
restructured: boolean, 
/**
 * Text that background activity added. It is not an effect, but an expectation may be waiting for it.
 */
cameByItself: Array<string>, scrolled: boolean, 
/**
 * A canvas was drawn on, or something came into view by style alone.
 */
painted: boolean, 
/**
 * A field's value, checked state or selection changed, or something other than the target got the focus.
 */
controls: boolean, 
/**
 * A loading indicator has appeared since the baseline.
 */
wasBusy: boolean, 
/**
 * A class or attribute has marked an element as busy, and still does.
 */
working: boolean, wasWorking: boolean, printed: boolean, 
/**
 * A write is being held.
 */
holding: boolean, 
/**
 * The page handled the click, and one of its constant drawing loops may be showing the result.
 */
mayBeHidden: boolean, 
/**
 * A write to web storage, IndexedDB, a cookie or the clipboard, or something handed to a worker or the system.
 */
stored: boolean, 
/**
 * Something changed that the action may have caused. It does not count as an effect, but rules out a retry.
 */
maybeChanged: boolean, 
/**
 * The timers, socket frames and exceptions include those of earlier actions.
 */
timers: Array<Timer>, socketFrames: Array<SocketFrame>, exceptions: Array<Exception>, 
/**
 * A transition or finite animation that began after the baseline is still running.
 */
animating: boolean, dialogs: Array<NativeDialog>, downloads: Array<Download>, 
/**
 * A tab opened and was followed.
 */
tabOpened: boolean, 
/**
 * The tab closed, and the run went back to the one before it.
 */
tabClosed: boolean, 
/**
 * Addresses outside the allowed sites that a page, frame or tab was kept from loading.
 */
blockedUrls: Array<string>, 
/**
 * The same for frames within a page.
 */
blockedFrames: Array<string>, consoleErrors: Array<string>, };

export type CheckResult = "pass" | "fail" | "inconclusive";

export type Chord = { 
/**
 * As `KeyboardEvent.key` spells it: `Enter`, `ArrowDown`, `k`, or a space.
 */
key: string, control: boolean, shift: boolean, alt: boolean, meta: boolean, };

export type ColorScheme = "light" | "dark";

export type Colour = "plain" | "red" | "amber" | "green";

export type Column = { 
/**
 * The same on every page of the list.
 */
key: string, heading: string, 
/**
 * Its `aria-colindex`.
 */
index: number | null, };

export type Command = { "kind": "start", job: Job, options: Options, tab: TabSettings, } | { "kind": "stop" } | { "kind": "answer", answer: Answer, } | { "kind": "call", call: Call, } | { "kind": "cancel" } | { "kind": "recover" };

export type ComposerView = { placeholder: string, 
/**
 * How the draft is understood, or what is wrong with it.
 */
reading: Array<StatusMessage>, 
/**
 * Why the active tab cannot be used.
 */
outOfReach: string | null, files: Array<string>, };

export type Confidence = "low" | "medium" | "high";

export type ConsoleKind = "log" | "warning" | "error" | "uncaught";

export type ConsoleMessage = { at: number, kind: ConsoleKind, 
/**
 * With its stack, if it is about an error.
 */
text: string, };

/**
 * Something that lies over the page or a part of it.
 */
export type Cover = { id: string, shape: CoverShape, 
/**
 * Its accessible name, else its heading, else how its text begins.
 */
name: string, text: string, };

export type CoverShape = "dialog" | "banner" | "overlay";

export type CssPoint = { x: number, y: number, };

export type CssRect = { x: number, y: number, width: number, height: number, };

export type CssSize = { width: number, height: number, };

export type Delivery = { "kind": "sent", caveat: string | null, } | { "kind": "not_sent", reason: string, passing: boolean, } | { "kind": "unknown", reason: string, };

/**
 * It is stored, so it holds no request bodies and no typed text.
 */
export type Departure = { 
/**
 * The action caused the navigation, rather than the user or a timer.
 */
caused: boolean, expected: Before, kind: ActionKind, target: string, url: string, passwordFields: number, 
/**
 * The messages that showed before the action, and those that appeared after it.
 */
notices: Array<Notice>, writes: Array<Write>, exceptions: Array<Exception>, };

export type DialogAnswer = { accept: boolean, text: string | null, };

export type Direction = "down" | "up" | "left" | "right";

export type Download = { name: string, finished: boolean, error: string | null, };

export type DrawnRow = { 
/**
 * How far down it is in its scroller's content.
 */
top: number, 
/**
 * Its `aria-rowindex`.
 */
index: number | null, 
/**
 * One for each column.
 */
cells: Array<string>, };

/**
 * The rows of a table, a grid or a list that are drawn now, in the order in which they show.
 */
export type DrawnRows = { 
/**
 * The element that holds the rows.
 */
element: string, 
/**
 * A selector that matches only that element, and holds no number.
 */
selector: string | null, columns: Array<Column>, rows: Array<DrawnRow>, 
/**
 * A grid says that it has columns which are not drawn.
 */
hasUndrawnColumns: boolean, 
/**
 * What scrolls the rows up and down, and what scrolls them sideways.
 */
down: Scroller | null, across: Scroller | null, };

export type EditorView = { id: number, file: string, problems: Array<Problem>, 
/**
 * The sentences that go to a model.
 */
notes: Array<Problem>, 
/**
 * The step at the caret.
 */
step: CaretStep | null, 
/**
 * The result of looking for that step's target.
 */
sighting: StatusMessage | null, needs: Array<MissingVariable>, data: RowsView | null, 
/**
 * Its site is not on this machine, so proving it must be confirmed.
 */
isRemote: boolean, };

export type Element = { id: string, 
/**
 * An ARIA role, or `text` for plain text. Every field that takes typing and has no closer role is a `textbox`.
 */
role: string, 
/**
 * The accessible name; failing that the placeholder, the caption beside it, or a guess from its icon.
 */
name: string, 
/**
 * Its other names: its visible text, label or placeholder.
 */
aliases: Array<string>, 
/**
 * Less reliable names: its title, the caption beside it, a part of its text.
 */
weakNames: Array<string>, 
/**
 * It is a row that any text in it names. Its weak names are then the lines that may hold the name that was sought.
 */
isNamedByText: boolean, 
/**
 * The name of its icon in the markup, if it shows no words.
 */
icon: string | null, interactivity: Interactivity, field: Field | null, 
/**
 * What a field holds or shows as chosen. A password is one `•` for each UTF-16 unit.
 */
value: string | null, 
/**
 * The format that a picker accepts, as in `a time such as 14:30`.
 */
format: string | null, 
/**
 * The language that the page declares for a field, as in `en-GB`.
 */
language: string | null, 
/**
 * Its markup says that it opens a list, a calendar or the like.
 */
hasPopup: boolean, 
/**
 * Only a `Parts` query gives this.
 */
segment: Segment | null, 
/**
 * It is a hidden field that only captures keys, as in a terminal, so typed text may not stay in it.
 */
catchesKeys: boolean, 
/**
 * Its visible text, clipped.
 */
text: string, 
/**
 * The options of a native select, in order.
 */
options: Array<SelectOption>, checked: boolean | null, 
/**
 * It is neither checked nor unchecked, like "Select all" while only some are selected.
 */
partlyChecked: boolean, expanded: boolean | null, selected: boolean | null, 
/**
 * How it stands out from those like it. Only a `Viewport` query gives this, and no check relies on it.
 */
emphasis: Emphasis | null, disabled: boolean, readOnly: boolean, focused: boolean, invalid: boolean, scrollable: boolean, 
/**
 * How much lies beyond its edges, if it is scrollable.
 */
scroll: ScrollPosition, href: string | null, 
/**
 * The name of the submit button of its form, if a click on it, or Enter in it, submits that form.
 */
submits: string | null, 
/**
 * The HTTP method, in upper case, of the request that its markup or form says pressing it sends.
 */
method: string | null, 
/**
 * The path of that request, if the markup gives one apart from `href`.
 */
postsTo: string | null, 
/**
 * Its box, or that of the visible widget if the control itself is hidden behind one.
 */
rect: CssRect, reach: Reach, 
/**
 * Its ancestors from the top frame's root down, through shadow roots and frames.
 */
ancestors: Array<string>, 
/**
 * Which of it and its ancestors are rows or cards in a list of similar ones, with text of their own.
 */
rows: Array<string>, 
/**
 * The other pieces of text in its row, card or dialog, in reading order.
 */
surroundings: Array<string>, 
/**
 * The texts that may name its row, the most prominent first. Only a `Viewport` query gives these.
 */
rowTitles: Array<string>, 
/**
 * For a field or a box, the pieces of text in the rows before and after its own.
 */
neighbours: Array<string>, 
/**
 * The origin of the frame that it is in.
 */
origin: string, };

/**
 * Which elements a query asks for.
 */
export type ElementQuery = { "kind": "viewport" } | { "kind": "moved" } | { "kind": "wanted", role: string | null, name: string | null, near: string | null, } | { "kind": "passages", texts: Array<string>, } | { "kind": "controls" } | { "kind": "labelled", name: string, near: string | null, } | { "kind": "options", of: string | null, } | { "kind": "parts", id: string, } | { "kind": "icons", id: string, } | { "kind": "popup", id: string, } | { "kind": "clock", id: string, } | { "kind": "long_lists" } | { "kind": "css", selector: string, } | { "kind": "xpath", path: string, } | { "kind": "element", id: string, } | { "kind": "rows", id: string, } | { "kind": "scroller", id: string, isAcross: boolean, } | { "kind": "inside", id: string, isTitle: boolean, query: ElementQuery, } | { "kind": "every", query: ElementQuery, } | { "kind": "cells", id: string, } | { "kind": "markup", id: string, } | { "kind": "whole_box", id: string, } | { "kind": "focused" } | { "kind": "point", at: CssPoint, };

export type Emphasis = "current" | "highlighted" | "bold";

export type Emulation = { viewport: Viewport | null, colorScheme: ColorScheme | null, locale: string | null, timezone: string | null, };

export type Ending = { status: RunStatus, 
/**
 * The answer, or why it stopped.
 */
summary: string, 
/**
 * Only a run that passed has one.
 */
proof?: Proof, 
/**
 * Set if a flow that did not pass has certainly stored nothing, so that it is safe to run again.
 */
wroteNothing?: boolean, 
/**
 * The answer as JSON, if the run was given a schema.
 */
answer?: unknown, };

export type Entry = { at: number, event: Event, };

/**
 * Between `StepStarted` and `StepEnded`, events belong to that step. A flow's free-form step has steps within it.
 */
export type Event = { "kind": "run_started", title: string, } | { "kind": "retitled", title: string, } | { "kind": "step_started", sentence: string, name: string | null, place: SourceLocation | null, } | { "kind": "waiting", reason: string | null, } | { "kind": "looked", url: string, state: UiState, } | { "kind": "picture", moment: Moment, image: Image, } | { "kind": "new_picture", file: string, image: Image, } | { "kind": "chosen", sentence: string, reason: string | null, expects: string | null, } | { "kind": "sending", sentence: string, } | { "kind": "writing", request: string, } | { "kind": "withheld" } | { "kind": "receipt", receipt: Receipt, } | { "kind": "verdict", verdict: Verdict, } | { "kind": "reviewed", verdict: Verdict, } | { "kind": "model_call", usage: Usage, took: number, } | { "kind": "healed", sentence: string, } | { "kind": "warning", text: string, } | { "kind": "asked", question: Question, } | { "kind": "answered" } | { "kind": "paused" } | { "kind": "resumed" } | { "kind": "step_ended", status: StepStatus, explanation: string, } | { "kind": "step_overturned", step: number, explanation: string, findings: Array<Finding>, } | { "kind": "steps_final", count: number, } | { "kind": "set_up" } | { "kind": "tried", trial: TrialLog, } | { "kind": "collected", table: Table, } | { "kind": "planned", plan: Array<PlanItem>, } | { "kind": "tab_hidden", hidden: boolean, } | { "kind": "kept", flow: string, } | { "kind": "replied", reply: Reply, } | { "kind": "run_ended", ending: Ending, };

/**
 * Where an event came from, according to the browser. The address and title are the tab's, not the frame's.
 */
export type EventOrigin = { tab: number, frame: number, url: string, title: string, };

export type Exception = { message: string, 
/**
 * The address of the script that threw it, if known.
 */
script: string, 
/**
 * The baseline time of the action that caused it.
 */
baselineAt: number, at: number, 
/**
 * A framework caught it and only logged it.
 */
caught: boolean, };

export type Fate = "caught" | "missed" | "not_tried";

export type Fault = "dead" | "rejected" | "lost";

export type FaultResult = { fault: Fault, fate: Fate, 
/**
 * What caught it, why it was not tried, or why no check is offered.
 */
detail: string, 
/**
 * For a miss, a check that has passed in a clean run and failed under the fault, and the step to put it after.
 */
check: [SourceLocation, string] | null, };

/**
 * What kind of input an element takes.
 */
export type Field = "text" | "password" | "card" | "picker" | "editor" | "select" | "slider" | "file";

export type Finding = { rule: Rule, text: string, 
/**
 * A selector for the element that it is about.
 */
element: string | null, 
/**
 * It did not fail the step.
 */
warning: boolean, };

/**
 * A flow that has been read and checked, with its includes in place.
 */
export type Flow = { name: string, url: string | null, timeout: number | null, vars: { [key in string]: string }, 
/**
 * Parts of messages, exceptions and addresses that are known to be harmless, in every step.
 */
ignore: Array<string>, tags: Array<string>, emulation: Emulation, 
/**
 * The flow that signs in, which several flows may share.
 */
setup: Flow | null, 
/**
 * The path of the CSV file with a row for each run.
 */
data: string | null, 
/**
 * The path of its own file.
 */
file: string, nodes: Array<FlowNode>, 
/**
 * These run however the others ended.
 */
finally: Array<FlowNode>, };

export type FlowNode = { "step": FlowStep } | { "group": Group } | { "if": { condition: FlowStep, then: Array<FlowNode>, otherwise: Array<FlowNode>, } } | { "until": { condition: FlowStep, nodes: Array<FlowNode>, max: number, } };

export type FlowPart = "all" | "step" | "from_here" | "prove";

export type FlowStep = { name: string | null, 
/**
 * A plain action, or a free-form one for the agent. Variables are still to be filled in.
 */
action: string | null, expect: Array<string>, optional: boolean, retries: number | null, timeout: number | null, ignore: Array<string>, 
/**
 * The values that the includes around it give.
 */
vars: { [key in string]: string }, place: SourceLocation, };

export type FlowSummary = { id: number, name: string, about: StatusMessage, };

export type FrameKind = "sent" | "received" | "broken";

/**
 * A snapshot of one frame.
 */
export type FrameSnapshot = { document: string, url: string, title: string, text: PageText, headings: Array<string>, 
/**
 * The text of live regions.
 */
messages: Array<string>, };

export type Frontend = "command_line" | "panel" | "library";

/**
 * Steps that run in order, and the settings that they share.
 */
export type Group = { timeout: number | null, ignore: Array<string>, vars: { [key in string]: string }, nodes: Array<FlowNode>, };

export type HeldKind = "request" | "form" | "beacon" | "socket";

/**
 * A write that is paused in the page until the core decides on it.
 */
export type HeldWrite = { id: number, kind: HeldKind, method: string, url: string, sent: string, digest: number, baselineAt: number | null, onLoad: boolean, follows: boolean, 
/**
 * It bypassed the hooks, and the browser's request rules blocked it. It can no longer be released.
 */
blocked: boolean, };

export type HistoryEntry = { id: number, title: string, started: number, status: RunStatus, 
/**
 * The host that it began on.
 */
site: string, 
/**
 * Why it did not pass.
 */
reason: string, totals: string, 
/**
 * Its size in storage.
 */
bytes: number, };

/**
 * A point that passed the hit test. With no element, the input goes to whatever is at the point.
 */
export type HitPoint = { element: string | null, point: CssPoint, };

/**
 * The result of scrolling an element into view and hit-testing it.
 */
export type HitTest = { "kind": "clear", spot: HitPoint, } | { "kind": "covered", by: Cover, } | { "kind": "moving" } | { "kind": "gone" };

export type Image = { mediaType: string, base64: string, width: number, height: number, };

export type Indicator = { id: string, kind: IndicatorKind, name: string, 
/**
 * A selector for it.
 */
selector: string, 
/**
 * It is small, and covers nothing.
 */
minor: boolean, rect: CssRect, 
/**
 * It already showed at the baseline.
 */
beforeBaseline: boolean, };

export type IndicatorKind = "busy" | "progress" | "spinner" | "skeleton" | "words";

export type Input = "page" | "trusted";

export type InputCommand = { "kind": "navigate", url: string, } | { "kind": "back" } | { "kind": "forward" } | { "kind": "reload" } | { "kind": "click", spot: HitPoint, button: Button, count: number, } | { "kind": "hover", spot: HitPoint, } | { "kind": "type", spot: HitPoint, text: string, } | { "kind": "press", chord: Chord, } | { "kind": "focus", element: string, } | { "kind": "leave", element: string, } | { "kind": "choose", element: string, index: number, selected: boolean, } | { "kind": "scroll", direction: Direction, within: string | null, } | { "kind": "scroll_to", element: string, isAcross: boolean, position: number, } | { "kind": "drag", from: HitPoint, to: HitPoint, } | { "kind": "upload", spot: HitPoint, file: UserFile, } | { "kind": "answer_dialog", answer: DialogAnswer, } | { "kind": "switch_tab", tab: number, } | { "kind": "close_tab" } | { "kind": "answer_prompts", origin: string, answer: PromptAnswer, } | { "kind": "deaden", isOn: boolean, } | { "kind": "set_stubs", stubs: Array<Stub>, } | { "kind": "emulate", emulation: Emulation, };

/**
 * How to treat the text in the box.
 */
export type Intent = "do" | "ask" | "check";

/**
 * The evidence that an element is interactive, weakest first.
 */
export type Interactivity = "plain_text" | "cursor" | "listener" | "role" | "native";

export type Job = { "kind": "objective", text: string, url: string | null, earlier: Array<string>, } | { "kind": "flow", flow: Flow, } | { "kind": "ask", question: string, } | { "kind": "check", expectation: string, } | { "kind": "session" } | { "kind": "test_model" };

/**
 * A socket's message, and all that came before the next one was sent.
 */
export type KeptExchange = { 
/**
 * As in `HeldWrite`.
 */
sent: string, 
/**
 * Each is `t` and its text, or `b` and a character for each byte.
 */
answers: Array<string>, };

export type LibraryCall = { "kind": "observe", screenshot: boolean, } | { "kind": "act", sentence: string, } | { "kind": "verify", sentence: string, pictured: boolean, } | { "kind": "detect_state", bySight: boolean, } | { "kind": "wait_for_ready", maxPolls: number | null, pollInterval: number | null, bySight: boolean, } | { "kind": "analyze", question: string, schema: string | null, pictured: boolean, } | { "kind": "next_action", objective: string, } | { "kind": "read", lines: string, } | { "kind": "workflow", steps: Array<WorkflowStepFacts>, resumed: Bookmark | null, };

export type Listed = { hint: string, role: string, name: string, 
/**
 * Its value and status, as its line gives them: `value "Oslo" focused`.
 */
status: string, blocked: boolean, rect: CssRect, };

export type Load = "navigating" | "parsing" | "parsed" | "complete";

export type Location = { latitude: number, longitude: number, };

export type Message = { "kind": "logged", entry: Entry, } | { "kind": "refused", reason: string, };

/**
 * A variable that a flow uses and does not set.
 */
export type MissingVariable = { name: string, secret: boolean, 
/**
 * What was entered for it, unless it is a secret.
 */
value: string, hasValue: boolean, };

/**
 * A missing endpoint or model is taken from the provider's preset.
 */
export type ModelSettings = { provider: Provider, endpoint: string | null, model: string | null, key: string | null, 
/**
 * More headers for each request, as `Name: value`.
 */
headers: Array<string>, frontend: Frontend, };

export type ModelView = { provider: Provider, endpoint: string, defaultEndpoint: string, model: string, defaultModel: string, 
/**
 * The names of the extra headers. Their values may be keys.
 */
headerNames: Array<string>, hasHeaders: boolean, needsKey: boolean, hasKey: boolean, 
/**
 * The key is not yet bound to an endpoint.
 */
keyIsEarly: boolean, testing: boolean, 
/**
 * What the connection test found, or what the settings still lack.
 */
finding: StatusMessage | null, };

export type Moment = "hinted" | "before" | "after" | "expected" | "found" | "difference";

export type NativeDialog = { 
/**
 * `alert`, `confirm`, `prompt` or `beforeunload`.
 */
kind: string, message: string, 
/**
 * How it was answered as it opened, if it was.
 */
answer: DialogAnswer | null, 
/**
 * The answer was the one set in advance, rather than the default dismissal.
 */
armed: boolean, };

/**
 * What caused a navigation.
 */
export type NavigationCause = "page" | "address" | "reload" | "history";

export type NewSecretView = { name: string, host: string, hasValue: boolean, 
/**
 * Counts the secrets added. The UI clears the form when it changes.
 */
added: number, };

/**
 * Text that may be a message. `rules` classifies it from these facts.
 */
export type Notice = { text: string, source: NoticeSource, 
/**
 * Lower-case words from its own and its wrappers' classes, ids and data attributes: `alert`, `danger`.
 */
marks: Array<string>, 
/**
 * The colour of its text, background, border or icon.
 */
colour: Colour, 
/**
 * A selector for it.
 */
selector: string, 
/**
 * It is fixed over the page, as a toast or a dialog is.
 */
floating: boolean, 
/**
 * It is an entry in a chat, a log or a list of comments.
 */
inFeed: boolean, cameAt: number, wentAt: number | null, 
/**
 * It already showed at the baseline, and has not been shown again since.
 */
beforeBaseline: boolean, 
/**
 * The same words also showed at the baseline.
 */
again: boolean, 
/**
 * Background activity caused it, not the action.
 */
byItself: boolean, 
/**
 * It appeared after the baseline and has disappeared again.
 */
gone: boolean, };

export type NoticeSource = "alert" | "status" | "validation" | "heading" | "text";

export type NumberSetting = "timeout" | "steps" | "minutes" | "tokens" | "polls" | "pollInterval";

export type Observation = { url: string, title: string, blockers: Array<Blocker>, scroll: ScrollPosition, elements: Array<Listed>, 
/**
 * How many more elements are in view than are listed.
 */
unlisted: number, unreadFrames: Array<string>, text: string, state: State, error_message: string | null, active_step: string | null, confidence: Confidence, };

export type Operation = { "kind": "open", url: string, } | { "kind": "observe" } | { "kind": "find", text: string, } | { "kind": "read", page: number, } | { "kind": "logs", entry: number | null, } | { "kind": "act", step: string, } | { "kind": "verify", expect: string, } | { "kind": "ask", question: string, schema: string | null, } | { "kind": "run_flow", flow: Flow, } | { "kind": "finish" } | { "kind": "save", name: string, };

export type Options = { frontend: Frontend, model: ModelSettings | null, 
/**
 * These outrank a flow's own.
 */
vars: { [key in string]: string }, secrets: Array<Secret>, files: Array<UserFile>, 
/**
 * If any, the only hosts that may be visited.
 */
allow: Array<string>, 
/**
 * Risky actions that the model chooses are approved in advance.
 */
yes: boolean, 
/**
 * Every write is refused before it leaves the browser.
 */
readOnly: boolean, 
/**
 * Parts of the addresses that may be written to all the same.
 */
allowWrite: Array<string>, 
/**
 * Somebody is there to answer questions. Otherwise what needs approval is refused.
 */
attended: boolean, 
/**
 * It is the user's own browser, where a new site asks once.
 */
ownBrowser: boolean, 
/**
 * Each action is shown, and waits for approval.
 */
stepByStep: boolean, 
/**
 * Screenshots from before and after each step go into the log.
 */
pictures: boolean, 
/**
 * A target that is not found is looked for by the model.
 */
heal: boolean, 
/**
 * A picture that is missing or differs is taken anew, and given in the log.
 */
updatePictures: boolean, 
/**
 * The verified steps are compiled into a flow, which the log gives before the run ends.
 */
keep: boolean, 
/**
 * The state comes from the model alone, by polling screenshots.
 */
visionOnly: Polling | null, 
/**
 * The user is waiting for a file of rows, so an objective is not met until some have been collected.
 */
wantsRows: boolean, 
/**
 * A JSON Schema, as text, that the answer to an objective must fit.
 */
answerSchema: string | null, 
/**
 * What the run starts with.
 */
emulation: Emulation, 
/**
 * Set if `prove` makes the run.
 */
trial: Trial | null, 
/**
 * A kept flow gets a check on a fresh load, where one is seen to hold.
 */
addsReadBack: boolean, budget: Budget, 
/**
 * For steps whose flow sets none.
 */
timeout: number | null, };

export type Outcome = "changed" | "no_change" | "blocked" | "not_found" | "ambiguous" | "refused" | "unknown";

/**
 * What came of an [`OwnRequest`].
 */
export type OwnAnswer = { 
/**
 * None if no answer came, and `body` then says why.
 */
status: number | null, body: string, redirect: string | null, };

/**
 * A request that a `send` step makes from the page.
 */
export type OwnRequest = { method: string, url: string, body: string | null, mediaType: string, };

export type PageStatus = { at: number, 
/**
 * When the baseline was recorded. Before the first action, when watching began.
 */
baselineAt: number, tab: number, url: string, title: string, 
/**
 * Differs for every document that the top frame loads.
 */
document: string, load: Load, 
/**
 * The status that the top document came with.
 */
httpStatus: number | null, 
/**
 * Why the browser shows its own error page.
 */
loadError: string | null, 
/**
 * Why page code cannot run here, as on a blank tab or the browser's settings.
 */
outOfReach: string | null, 
/**
 * A native dialog that is open now. The page is frozen, so its own facts are missing.
 */
dialog: NativeDialog | null, 
/**
 * The loading indicators that show now.
 */
indicators: Array<Indicator>, 
/**
 * Messages that show now, and those that appeared and disappeared since the baseline.
 */
notices: Array<Notice>, 
/**
 * The current step of a multi-step form.
 */
activeStep: string | null, 
/**
 * How many password fields show in the top frame.
 */
passwordFields: number, 
/**
 * Fields whose value the page's code has set since their last input, such as while loading.
 */
refilled: Array<string>, 
/**
 * Pending and recently ended requests, including some from before the baseline. Oldest first.
 */
requests: Array<Request>, 
/**
 * The page has a WebSocket or another channel whose traffic cannot be seen.
 */
openSocket: boolean, changes: Changes, };

/**
 * All the text that a person could see by scrolling, in every frame, a line for each block.
 */
export type PageText = { text: string, 
/**
 * If a frame is unread or the text is truncated, no text can be proved absent.
 */
unreadFrames: Array<string>, truncated: boolean, };

/**
 * What a page showed after a step.
 */
export type PageView = { load: ViewedLoad, text: string, 
/**
 * An expectation for each field that has a name of its own, which says what it holds.
 */
fields: Array<string>, };

export type PanelCommand = { "kind": "look", tab: ActiveTab | null, } | { "kind": "show", screen: Screen, } | { "kind": "dismiss_notice" } | { "kind": "dismiss_welcome" } | { "kind": "undo" } | { "kind": "dismiss_undo" } | { "kind": "typing", field: PendingEdit | null, } | { "kind": "draft", text: string, } | { "kind": "example", text: string, } | { "kind": "attach", file: UserFile, } | { "kind": "detach", name: string, } | { "kind": "start", intent: Intent, } | { "kind": "share" } | { "kind": "pause" } | { "kind": "resume" } | { "kind": "go_on_in_background" } | { "kind": "stop" } | { "kind": "answer", asked: number, answer: Answer, } | { "kind": "draft_answer", asked: number, text: string, } | { "kind": "new_task" } | { "kind": "picture", run: number, step: number, moment: Moment, } | { "kind": "report" } | { "kind": "download_rows", format: TableFormat, } | { "kind": "save_flow" } | { "kind": "apply_healing" } | { "kind": "set", change: SettingChange, } | { "kind": "forget", approval: Approval, } | { "kind": "test_model" } | { "kind": "new_flow" } | { "kind": "import_flow", file: UserFile, } | { "kind": "edit_flow", id: number, } | { "kind": "close_flow" } | { "kind": "write_flow", text: string, } | { "kind": "rename_flow", file: string, } | { "kind": "caret", line: number, } | { "kind": "show_target" } | { "kind": "run_flow", id: number, part: FlowPart, } | { "kind": "set_variable", name: string, value: string, } | { "kind": "attach_rows", file: UserFile | null, } | { "kind": "download_row_results" } | { "kind": "restart_rows" } | { "kind": "export_flow" } | { "kind": "delete_flow" } | { "kind": "record" } | { "kind": "pick", on: boolean, } | { "kind": "unrecord", index: number, } | { "kind": "finish_recording" } | { "kind": "discard_recording" } | { "kind": "open_run", id: number, } | { "kind": "clear_history" };

export type PanelUpdate = { "kind": "shell", view: ShellView, } | { "kind": "draft", view: string, } | { "kind": "composer", view: ComposerView, } | { "kind": "run", view: RunView | null, } | { "kind": "settings", view: SettingsView, } | { "kind": "library", view: Array<FlowSummary>, } | { "kind": "editor", view: EditorView | null, } | { "kind": "flow_text", view: string, } | { "kind": "recording", view: RecordingView | null, } | { "kind": "history", view: Array<HistoryEntry>, } | { "kind": "steps", run: number, steps: Array<StepView>, } | { "kind": "picture", run: number, step: number, moment: Moment, image: Image, } | { "kind": "download", name: string, mediaType: string, text: string, };

/**
 * The text of the field that is being edited.
 */
export type PendingEdit = { "kind": "setting", change: SettingChange, } | { "kind": "file_name", file: string, };

export type Permission = "location" | "notifications" | "camera" | "microphone" | "clipboard";

export type Permit = { "kind": "visit" } | { "kind": "risk", "risk": Risk };

export type PictureComparison = { 
/**
 * In a picture to store, the parts that move are transparent.
 */
found: Image, expected: Image | null, 
/**
 * None if the two differ in size.
 */
difference: Image | null, 
/**
 * Both are numbers of pixels.
 */
differing: number, transparent: number, };

/**
 * Asks for a picture to be compared with a stored one or, with none, for a picture to store.
 */
export type PictureRequest = { 
/**
 * With none, the viewport.
 */
area: CssRect | null, 
/**
 * The texts to mask.
 */
hide: Array<string>, 
/**
 * A PNG in Base64. Its transparent pixels are not compared.
 */
expected: string | null, };

export type PlanItem = { text: string, done: boolean, };

export type Polling = { maxPolls: number, pollInterval: number, };

/**
 * The floating layer that a control has open.
 */
export type Popup = { id: string, months: Array<CalendarMonth>, 
/**
 * A place outside it where a click lands on no control.
 */
blankSpot: CssRect | null, };

/**
 * Something wrong with a flow, shown as `file:line:column: message`.
 */
export type Problem = { place: SourceLocation, message: string, };

export type Progress = { "kind": "started", step: number, name: string, } | { "kind": "waiting", step: number, name: string, reason: string, } | { "kind": "acting", step: number, name: string, } | { "kind": "ended", step: number, name: string, status: StepStatus, explanation: string, };

export type PromptAnswer = { "kind": "permission", permission: Permission, allowed: boolean, } | { "kind": "location", location: Location, } | { "kind": "sign_in", user: string, password: string, };

/**
 * How far a run's success is proved.
 */
export type Proof = "stored" | "accepted" | "shown";

export type Proposal = { kind: ProposalKind, 
/**
 * The step's sentence, the answer, the question, or why the model gives up.
 */
text: string, reason: string | null, 
/**
 * The model's own flag.
 */
risky: boolean, state: UiState, };

export type ProposalKind = "act" | "verify" | "wait" | "done" | "ask" | "give_up";

/**
 * How a flow fares against each fault at one step.
 */
export type ProvedStep = { place: SourceLocation, sentence: string, faults: Array<FaultResult>, };

export type Provider = "anthropic" | "openai" | "gemini" | "ollama" | "openrouter" | "azure" | "lmstudio" | "llamacpp";

export type Purpose = "document" | "frame" | "data" | "code" | "beacon" | "media";

/**
 * What a query matches in the element's own frame, and in each of the other frames.
 */
export type QueryMatches = { query: ElementQuery, here: QueryResult, elsewhere: Array<QueryResult>, };

export type QueryResult = { url: string, title: string, viewport: CssSize, scroll: ScrollPosition, 
/**
 * In reading order, frames in their places.
 */
elements: Array<Element>, 
/**
 * The smallest elements whose text, name or value contains the query's `near`, even inside a word. For a match in
 * text, `text` has the lines around it and `weak_names` the text nodes that hold it.
 */
anchors: Array<Element>, covers: Array<Cover>, 
/**
 * The text in view, a line for each block or row, with a tab between cells. For `ElementQuery::Passages`, that
 * text instead.
 */
text: string, 
/**
 * Where that text is drawn.
 */
textRects: Array<CssRect>, 
/**
 * The addresses of visible frames that could not be read.
 */
unreadFrames: Array<string>, 
/**
 * There were more elements, or more text, than the limit allows.
 */
truncated: boolean, rows: DrawnRows | null, scrollers: Array<Scroller>, popup: Popup | null, 
/**
 * Names and values.
 */
attributes: Array<[string, string]>, 
/**
 * Why a selector or path could not be used.
 */
problem: string | null, };

export type Question = { about: QuestionKind, text: string, };

export type QuestionKind = "next_action" | "model_question" | "risky_action" | "new_site" | "repeat" | "budget" | "secret";

export type QuestionView = { asked: number, heading: string, text: string, takesText: boolean, 
/**
 * The answer typed so far.
 */
draft: string, 
/**
 * The first choice is harmless, so it may take the focus.
 */
routine: boolean, choices: Array<[string, Answer]>, };

/**
 * Whether a person could reach an element. Invisible elements are never reported.
 */
export type Reach = { "kind": "in_view" } | { "kind": "out_of_view" } | { "kind": "covered", by: Cover, };

/**
 * What one action did, or why it was not sent.
 */
export type Receipt = { outcome: Outcome, url: string, title: string, 
/**
 * Why nothing was sent, or why the outcome is unknown.
 */
reason: string | null, 
/**
 * Text that appeared and disappeared, including short-lived toasts.
 */
appeared: Array<string>, disappeared: Array<string>, 
/**
 * The other effects, in words: a navigation, a new tab, a download, a request.
 */
effects: Array<string>, dialogs: Array<NativeDialog>, writes: Array<Write>, 
/**
 * Why the step failed, and any warnings, each with its rule.
 */
findings: Array<Finding>, 
/**
 * New errors: messages, an error page, failed writes.
 */
errors: Array<string>, failedRequests: Array<string>, consoleErrors: Array<string>, 
/**
 * What the field holds afterwards, or what `read` read.
 */
value: string | null, 
/**
 * What the input back end could not do.
 */
caveat: string | null, 
/**
 * The action may have done something, so repeating it could do that twice.
 */
leftTrace: boolean, waited: number, };

/**
 * The table's cell that an element is in.
 */
export type RecordedCell = { column: string, text: string, 
/**
 * The texts of the row's other cells that no other row has.
 */
names: Array<string>, };

/**
 * The element of an event, with the other elements that its descriptions could match.
 */
export type RecordedElement = { element: Element, rivals: Array<QueryMatches>, cell: RecordedCell | null, };

export type RecordedEvent = { motion: RecordedInput, 
/**
 * An id shared by all events that one press of a button or key caused.
 */
cause: string, sighting: RecordedElement | null, 
/**
 * The frame before the event. None for further typing in the same field, and for events from outside the page.
 */
before: FrameSnapshot | null, };

export type RecordedInput = { "kind": "click", at: CssPoint, } | { "kind": "double_click" } | { "kind": "right_click" } | { "kind": "drag" } | { "kind": "key", chord: Chord, } | { "kind": "type", text: string, password: boolean, } | { "kind": "choose", option: string, } | { "kind": "tick", on: boolean, } | { "kind": "upload", name: string, } | { "kind": "dialog", answer: DialogAnswer, } | { "kind": "page_moves" } | { "kind": "arrive", way: NavigationCause, } | { "kind": "pick" } | { "kind": "end" };

export type RecordedStepView = { action: string | null, expect: Array<string>, };

export type RecordingView = { url: string, picking: boolean, steps: Array<RecordedStepView>, 
/**
 * What could not be recorded.
 */
warnings: Array<string>, };

export type Reply = { status: ReplyStatus, 
/**
 * For a model to read.
 */
text: string, 
/**
 * For a program.
 */
data: unknown, image: Image | null, };

export type ReplyStatus = "passed" | "failed" | "bad_call" | "could_not_run";

export type Request = { method: string, url: string, purpose: Purpose, 
/**
 * It goes to the site of the top page or of the frame that made it. The host decides this, never the core.
 */
sameSite: boolean, started: number, ended: number | null, 
/**
 * Known once the headers are in, which for a stream is long before it ends.
 */
status: number | null, 
/**
 * The browser's error code, if there was no response.
 */
error: string | null, 
/**
 * It is an event stream, or background activity started it.
 */
background: boolean, 
/**
 * Page code saw it, but the browser did not. It is judged and rules out a retry, but does not count as an effect.
 */
unconfirmed: boolean, 
/**
 * It was aborted before its response, by the page or by a navigation.
 */
aborted: boolean, 
/**
 * Where it was redirected to.
 */
redirect: string | null, 
/**
 * The baseline time of the action that caused it, which may be an earlier action.
 */
baselineAt: number | null, 
/**
 * A document sent it as it loaded.
 */
onLoad: boolean, 
/**
 * When the page learnt its status.
 */
answered: number | null, 
/**
 * The start of its body. `digest` is a hash of the whole body.
 */
sent: string, digest: number, 
/**
 * An outline of the response body if that is JSON, else its start.
 */
reply: string | null, 
/**
 * The whole answer to a write, while `WriteRules::keep_answers` is set.
 */
answer: StubAnswer | null, 
/**
 * The page sent it on getting the response to another request.
 */
follows: boolean, 
/**
 * The page changed on getting the response.
 */
changedPage: boolean, 
/**
 * It was sent so that it outlives the page, or so that the answer cannot be read.
 */
detached: boolean, };

/**
 * The requests with this method, if it has one, whose address contains `part`.
 */
export type RequestFilter = { method: string | null, part: string, };

export type Risk = "pays" | "deletes" | "sends" | "publishes" | "grants_access" | "flagged";

/**
 * The CSV file that a flow runs with.
 */
export type RowsView = { name: string, 
/**
 * What has become of its rows, or what is wrong with it.
 */
about: StatusMessage, hasResults: boolean, canRemove: boolean, };

/**
 * The rule that produced a finding. docs/verdicts.md explains each.
 */
export type Rule = "write-rejected" | "write-unknown" | "write-bounced" | "write-refused" | "read-failed" | "exception" | "logged-exception" | "error-page" | "failure-words" | "refusal-words" | "error-style" | "warning-style" | "invalid-field" | "download-failed" | "site-not-allowed" | "still-loading" | "not-arrived" | "value-lost" | "taken-back" | "no-effect" | "input-unconfirmed" | "action-broke-off" | "expectation";

export type RunRecord = { title: string, started: number, took: number, steps: Array<StepRecord>, modelCalls: number, usage: Usage, paused: boolean, question: Question | null, 
/**
 * The verified steps as a flow file, if the run was to keep them.
 */
flow: string | null, 
/**
 * The model's latest plan.
 */
plan: Array<PlanItem>, collected: Table | null, ending: Ending | null, 
/**
 * What `prove` found for each step that writes.
 */
proved?: Array<ProvedStep>, };

export type RunStatus = "passed" | "failed" | "stopped" | "could_not_run";

export type RunView = { id: number, title: string, 
/**
 * What it is doing now, or how it ended, in a word or two.
 */
status: string, 
/**
 * Steps, time and tokens.
 */
totals: string, paused: boolean, question: QuestionView | null, ending: Ending | null, 
/**
 * The ending's proof, in words.
 */
proof: string | null, plan: Array<PlanItem>, 
/**
 * How many rows have been collected, in words.
 */
collected: string | null, 
/**
 * The run is waiting for its tab to come to the front.
 */
isTabHidden: boolean, canSave: boolean, 
/**
 * A click had no effect, and trusted input might work.
 */
offerTrusted: boolean, 
/**
 * The diff that would write the healed steps, or the checks that it lacks, into the flow.
 */
healing: string | null, proved: Array<ProvedStep>, };

export type Screen = "run" | "flows" | "history" | "settings";

/**
 * A raw capture. It never leaves the browser until its masks have been painted.
 */
export type Screenshot = { dataUrl: string, viewport: CssSize, 
/**
 * The areas to black out: card fields, and the texts that were to be hidden.
 */
masks: Array<CssRect>, };

/**
 * How many CSS pixels of the page lie beyond each edge of the viewport, or of a pane.
 */
export type ScrollPosition = { above: number, below: number, left: number, right: number, };

/**
 * A pane, or the page itself, along one axis.
 */
export type Scroller = { id: string, isAcross: boolean, position: number, 
/**
 * The furthest position.
 */
end: number, 
/**
 * How much of its content it shows at once.
 */
length: number, 
/**
 * It keeps room for rows that it has not drawn.
 */
isVirtual: boolean, 
/**
 * Some of that room is in view, so rows are about to be drawn.
 */
isDrawing: boolean, };

export type Secret = { name: string, value: string, 
/**
 * The host that it may be typed into, including subdomains. The default is the site that the run starts on.
 */
host: string | null, };

export type SeenWrite = { method: string, url: string, 
/**
 * The start of a socket's message.
 */
sent: string, 
/**
 * None if it could not be kept.
 */
answer: StubAnswer | null, 
/**
 * Why it cannot be answered in the server's place.
 */
obstacle: string | null, };

/**
 * The part of a date or a time that one field holds.
 */
export type Segment = "year" | "month" | "day" | "hour" | "minute" | "second" | "period";

export type SelectOption = { label: string, value: string, selected: boolean, disabled: boolean, };

export type SettingChange = { "kind": "provider", provider: Provider | null, } | { "kind": "endpoint", text: string, } | { "kind": "model", text: string, } | { "kind": "headers", text: string, } | { "kind": "key", text: string, } | { "kind": "switch", name: Switch, on: boolean, } | { "kind": "number", name: NumberSetting, text: string, } | { "kind": "allow", text: string, } | { "kind": "allow_write", text: string, } | { "kind": "new_secret", name: string, host: string, value: string | null, } | { "kind": "add_secret", secret: Secret, } | { "kind": "remove_secret", name: string, host: string, };

export type SettingsView = { providers: Array<[Provider, string]>, model: ModelView | null, stepByStep: boolean, 
/**
 * None in a browser that has no trusted input.
 */
trusted: boolean | null, visionOnly: boolean, pictures: boolean, heal: boolean, numbers: Array<[NumberSetting, number]>, allow: Array<string>, 
/**
 * Invalid text that was entered for `allow`, and is not in force.
 */
refusedAllow: string | null, readOnly: boolean, allowWrite: Array<string>, newSecret: NewSecretView, 
/**
 * Each secret's name and host.
 */
secrets: Array<[string, string]>, remembered: Array<ApprovalView>, };

export type Severity = "plain" | "good" | "warn" | "bad";

export type ShellView = { screen: Screen, welcome: boolean, notice: StatusMessage | null, 
/**
 * The banner that says that runs are read-only.
 */
readOnly: StatusMessage | null, 
/**
 * Describes the removal that can be undone.
 */
undo: string | null, 
/**
 * A run or a recording is under way.
 */
busy: boolean, 
/**
 * Why buttons are disabled, if the reason is on another screen, and that screen.
 */
busyElsewhere: [string, Screen] | null, 
/**
 * How many rows of data are done, and how many there are.
 */
rows: [number, number] | null, };

/**
 * A socket message that an action sent, or a frame that followed one.
 */
export type SocketFrame = { url: string, kind: FrameKind, at: number, 
/**
 * Its outline if it is JSON, else its start. None if it is binary.
 */
text: string | null, 
/**
 * The packet type and number that Socket.IO puts before the JSON.
 */
packet: string, 
/**
 * The baseline time of the action that sent it.
 */
baselineAt: number | null, 
/**
 * The input caused it directly, not by way of something received since.
 */
direct: boolean, 
/**
 * The server also sends frames like this unprompted.
 */
usual: boolean, 
/**
 * For a sent message, while `WriteRules::keep_answers` is set.
 */
kept: KeptExchange | null, };

/**
 * A position in a file, counted from 1.
 */
export type SourceLocation = { file: string, line: number, column: number, };

export type State = "loading" | "error" | "success" | "empty" | "ready" | "unknown";

export type StatusMessage = { tone: Severity, text: string, };

export type StepRecord = { sentence: string, name: string | null, place: SourceLocation | null, 
/**
 * 1 for the steps within a flow's free-form step.
 */
depth: number, status: StepStatus, explanation: string, started: number, took: number, url: string | null, state: UiState | null, reason: string | null, expects: string | null, 
/**
 * What it is waiting for now.
 */
waiting: string | null, waits: Array<Wait>, 
/**
 * How often its action was sent.
 */
sends: number, 
/**
 * The writes that were seen under way.
 */
writing: Array<string>, receipt: Receipt | null, verdicts: Array<Verdict>, healed: string | null, warnings: Array<string>, modelCalls: number, usage: Usage, hinted: Image | null, before: Image | null, after: Image | null, 
/**
 * The pictures of a `looks like` that failed.
 */
compared?: Array<[Moment, Image]>, };

export type StepStatus = "running" | "passed" | "failed" | "skipped" | "interrupted";

/**
 * One time that a step runs. A loop or an include may run it several times, and the first is turn 0.
 */
export type StepTurn = { place: SourceLocation, turn: number, };

export type StepView = { index: number, depth: number, sentence: string, name: string | null, status: StepStatus, state: State | null, reason: string | null, waiting: string | null, explanation: string, verdicts: Array<Verdict>, warnings: Array<string>, 
/**
 * What the receipt says, as labelled lines.
 */
details: Array<[string, string]>, 
/**
 * Time and tokens.
 */
cost: string, 
/**
 * The first is the thumbnail.
 */
pictures: Array<Moment>, };

export type Stub = { requests: RequestFilter, answer: StubAnswer, };

/**
 * An answer that the page gets in place of the server's.
 */
export type StubAnswer = { 
/**
 * For a socket, 500 breaks the connection.
 */
status: number, 
/**
 * For a socket, a JSON list of messages as in `KeptExchange`.
 */
body: string, mediaType: string, 
/**
 * Besides its type.
 */
headers: Array<[string, string]>, 
/**
 * The address that the answer comes from, if it was redirected.
 */
redirect: string | null, };

export type Switch = "readOnly" | "stepByStep" | "trusted" | "visionOnly" | "pictures" | "heal";

export type TabError = { "kind": "closed" } | { "kind": "crashed" } | { "kind": "hidden" } | { "kind": "failed", reason: string, };

export type TabInfo = { id: number, url: string, title: string, 
/**
 * It is the run's current tab.
 */
current: boolean, };

/**
 * Which tab a host attaches to, and how.
 */
export type TabSettings = { 
/**
 * With none, the active tab.
 */
tab: number | null, input: Input, 
/**
 * The allowed hosts, with their subdomains. If there are any, other pages, frames and tabs are blocked from
 * loading.
 */
allow: Array<string>, };

export type Table = { 
/**
 * One for each column. A list's are all empty.
 */
headings: Array<string>, rows: Array<Array<string>>, };

export type TableFormat = "csv" | "json";

export type Timer = { set: number, length: number, 
/**
 * The baseline time of the action that set it. None if moving the pointer or loading the document did.
 */
baselineAt: number | null, repeats: boolean, };

/**
 * What makes a run one of `prove`'s.
 */
export type Trial = { 
/**
 * The steps after which the page is read.
 */
viewed: Array<StepTurn>, fault: [Fault, WritingStep] | null, };

/**
 * What one trial saw. It holds the server's answers, so it is never stored or shown.
 */
export type TrialLog = { steps: Array<WritingStep>, 
/**
 * A step's views are in the order in which checks on them are preferred.
 */
views: Array<[StepTurn, PageView]>, isFaultMade: boolean, 
/**
 * Why the fault was not as it should be.
 */
obstacle: string | null, };

export type UiState = { state: State, error_message: string | null, active_step: string | null, confidence: Confidence, };

export type Usage = { inputTokens: number, outputTokens: number, };

/**
 * A file to upload. Its content is included, so the browser need not share a disk with the caller.
 */
export type UserFile = { 
/**
 * The path as written in the step or the objective.
 */
path: string, name: string, mediaType: string, base64: string, };

export type Verdict = { expectation: string, ruling: CheckResult, explanation: string, };

export type ViewedLoad = "working_tab" | "reload" | { "other_page": string };

export type Viewport = { width: number, height: number, };

export type Wait = { reason: string, started: number, took: number, };

export type WorkflowResult = { completed: boolean, stepsPassed: Array<string>, stepsFailed: Array<string>, error: string | null, durationSeconds: number, };

export type WorkflowStepFacts = { name: string | null, sentence: string | null, hasCallback: boolean, expect: Array<string>, optional: boolean, retries: number | null, timeout: number | null, ignore: Array<string>, };

export type Write = { 
/**
 * `SOCKET` for a socket message.
 */
method: string, 
/**
 * Without its query.
 */
url: string, result: WriteResult, status: number | null, 
/**
 * The reason given in the response, or why there was no response.
 */
reason: string | null, 
/**
 * It was answered with a sign-in page.
 */
bounced: boolean, 
/**
 * It failed, and the page's own retry succeeded.
 */
madeGood: boolean, 
/**
 * Only page code saw it, as when a service worker answers. It then does not count as an effect.
 */
unconfirmed: boolean, 
/**
 * The step's `ignore` names it.
 */
ignored: boolean, 
/**
 * The earliest time at which the page knew its result. None while it is pending.
 */
answered: number | null, };

export type WriteResult = "accepted" | "rejected" | "unknown";

/**
 * Which writes a host must hold, and which the browser must block unless they have been released.
 */
export type WriteRules = { hold: boolean, keepAnswers: boolean, blockAll: boolean, blockDeletes: boolean, 
/**
 * Parts of addresses.
 */
blockedParts: Array<string>, };

/**
 * A step whose writes the server accepted. In all its texts, variables stand for their values.
 */
export type WritingStep = { at: StepTurn, sentence: string, writes: Array<SeenWrite>, };
