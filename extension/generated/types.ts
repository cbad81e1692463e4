// Generated from the Rust types by src/testing/generated.rs. Do not edit.

export type ActionKind = "type" | "edit" | "submit" | "disclose" | "navigate" | "other";

/**
 * What comes over the line from the `surefoot` program.
 */
export type AgentNews = { "kind": "ready" } | { "kind": "command", command: Command, } | { "kind": "unreadable" } | { "kind": "gone", problem: string | null, error: string | null, };

export type Answer = { "kind": "no" } | { "kind": "once" } | { "kind": "for_this_run" } | { "kind": "always" } | { "kind": "text", text: string, };

export type Approval = { 
/**
 * A host, which takes in its subdomains.
 */
site: string, permit: Permit, };

/**
 * What the toolbar button says while the panel is closed.
 */
export type Badge = { text: string, title: string, tone: Tone, };

/**
 * What the expectations made of the page before the action.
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
error: string | null, };

export type Budget = { steps: number, millis: number, tokens: number, };

export type Button = "left" | "right";

export type Call = { operation: Operation, 
/**
 * A hinted screenshot comes with the reply.
 */
screenshot: boolean, timeout: number | null, 
/**
 * For a session that has none.
 */
model: ModelSettings | null, vars: { [key in string]: string }, 
/**
 * The files that its upload steps name.
 */
files: Array<UserFile>, };

export type CaretStep = { number: number, sentence: string, hasTarget: boolean, };

/**
 * What has happened since the mark, in every frame, across navigations. The page's own ticking is left out.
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
 * How many of the lines that came are buttons or links.
 */
offered: number, 
/**
 * Elements came or went.
 */
restructured: boolean, 
/**
 * Text that the page's own ticking brought. It is no effect, but it may be the answer that is waited for.
 */
cameByItself: Array<string>, scrolled: boolean, 
/**
 * A canvas was drawn on, or something came into view by style alone.
 */
painted: boolean, 
/**
 * A field's value, tick or selection changed, or the focus went to something other than the target.
 */
controls: boolean, 
/**
 * An indicator that was not there at the mark has shown.
 */
wasBusy: boolean, 
/**
 * An element has been marked as at work by a class or an attribute, and still is.
 */
working: boolean, wasWorking: boolean, printed: boolean, 
/**
 * A write is being held.
 */
holding: boolean, 
/**
 * The page's code heard the click, and one of its loops, which keeps drawing, may be showing what came of it.
 */
mayBeHidden: boolean, 
/**
 * A write to web storage, IndexedDB, a cookie or the clipboard, or something handed to a worker or the system.
 */
stored: boolean, 
/**
 * Something changed that may or may not be the action's doing. It is no effect, but it is a trace.
 */
maybeChanged: boolean, 
/**
 * Earlier actions' too, as are the socket frames and the exceptions.
 */
timers: Array<Timer>, socketFrames: Array<SocketFrame>, exceptions: Array<Exception>, 
/**
 * A transition or finite animation that began after the mark is still running.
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
blockedUrls: Array<string>, consoleErrors: Array<string>, };

export type Chord = { 
/**
 * As `KeyboardEvent.key` spells it: `Enter`, `ArrowDown`, `k`, or a space.
 */
key: string, control: boolean, shift: boolean, alt: boolean, meta: boolean, };

export type Colour = "plain" | "red" | "amber" | "green";

export type Command = { "kind": "start", job: Job, options: Options, tab: TabSettings, } | { "kind": "stop" } | { "kind": "answer", answer: Answer, } | { "kind": "call", call: Call, } | { "kind": "recover" };

export type ComposerView = { placeholder: string, 
/**
 * How the draft is understood, or what is wrong with it.
 */
reading: Array<Remark>, 
/**
 * Why the page in front cannot be worked on.
 */
outOfReach: string | null, files: Array<string>, };

export type Confidence = "low" | "medium" | "high";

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
 * It is stored, so it holds no body of a request and nothing that was typed.
 */
export type Departure = { 
/**
 * The action led to the navigation, and not the user or a timer of the page's.
 */
caused: boolean, expected: Before, kind: ActionKind, target: string, url: string, passwordFields: number, 
/**
 * The messages that showed before the action, and those that came of it.
 */
notices: Array<Notice>, writes: Array<Write>, exceptions: Array<Exception>, };

export type Dial = "timeout" | "steps" | "minutes" | "tokens" | "polls" | "pollInterval";

export type DialogAnswer = { accept: boolean, text: string | null, };

export type Direction = "down" | "up" | "left" | "right";

export type Download = { name: string, finished: boolean, error: string | null, };

export type EditorView = { id: number, file: string, problems: Array<Problem>, 
/**
 * The step at the caret.
 */
step: CaretStep | null, 
/**
 * What came of looking for that step's target.
 */
sighting: Remark | null, needs: Array<Need>, };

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
 * What a person might call it at a pinch: its title, the caption beside it, a part of its text.
 */
weakNames: Array<string>, 
/**
 * What the page's code calls the picture on a control that shows no words.
 */
icon: string | null, interactivity: Interactivity, field: Field | null, 
/**
 * What a field holds or shows as chosen. A password is one `•` for each UTF-16 unit.
 */
value: string | null, 
/**
 * What a picker takes, as in `a time such as 14:30`.
 */
format: string | null, 
/**
 * The language that the page declares for a field, as in `en-GB`.
 */
language: string | null, 
/**
 * It is a hidden field, as in a terminal, whose keys the page may draw elsewhere and not keep in it.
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
 * As "Select all" is while only some are selected. It is then neither checked nor unchecked.
 */
partlyChecked: boolean, expanded: boolean | null, selected: boolean | null, disabled: boolean, readOnly: boolean, focused: boolean, invalid: boolean, scrollable: boolean, 
/**
 * How much lies beyond its edges, if it is scrollable.
 */
scroll: ScrollPosition, href: string | null, 
/**
 * The name of the submit button of its form, if a click on it, or Enter in it, submits that form.
 */
submits: string | null, 
/**
 * The method that its markup or its form gives the request that pressing it sends, in upper case.
 */
method: string | null, 
/**
 * The path of that request, if the markup gives one apart from `href`.
 */
postsTo: string | null, 
/**
 * Where a person would point: the widget's place, if the control itself is hidden behind one.
 */
rect: CssRect, reach: Reach, 
/**
 * Its ancestors from the top frame's root down, through shadow roots and frames.
 */
ancestors: Array<string>, 
/**
 * Itself or those of its ancestors that are one of several like rows or cards, with text of their own.
 */
rows: Array<string>, 
/**
 * The other pieces of text in its row, card or dialog, in reading order.
 */
surroundings: Array<string>, 
/**
 * For a field or a box, the pieces of text in the rows before and after its own.
 */
neighbours: Array<string>, 
/**
 * The origin of the frame that it is in.
 */
origin: string, };

/**
 * Which elements a survey is to report.
 */
export type ElementQuery = { "kind": "viewport" } | { "kind": "moved" } | { "kind": "wanted", role: string | null, name: string | null, near: string | null, } | { "kind": "passages", texts: Array<string>, } | { "kind": "controls" } | { "kind": "options" } | { "kind": "css", selector: string, } | { "kind": "xpath", path: string, } | { "kind": "element", id: string, } | { "kind": "focused" } | { "kind": "point", at: CssPoint, };

export type Ending = { status: RunStatus, 
/**
 * The answer, or why it stopped.
 */
summary: string, };

export type Entry = { at: number, event: Event, };

/**
 * Between `StepStarted` and `StepEnded`, events belong to that step. A flow's small objective has steps within it.
 */
export type Event = { "kind": "run_started", title: string, } | { "kind": "retitled", title: string, } | { "kind": "step_started", sentence: string, name: string | null, place: SourceLocation | null, } | { "kind": "waiting", reason: string | null, } | { "kind": "looked", url: string, state: UiState, } | { "kind": "picture", moment: Moment, image: Image, } | { "kind": "chosen", sentence: string, reason: string | null, expects: string | null, } | { "kind": "sending", sentence: string, } | { "kind": "writing", request: string, } | { "kind": "withheld" } | { "kind": "receipt", receipt: Receipt, } | { "kind": "verdict", verdict: Verdict, } | { "kind": "reviewed", verdict: Verdict, } | { "kind": "model_call", usage: Usage, took: number, } | { "kind": "healed", sentence: string, } | { "kind": "warning", text: string, } | { "kind": "asked", question: Question, } | { "kind": "answered" } | { "kind": "paused" } | { "kind": "resumed" } | { "kind": "step_ended", status: StepStatus, explanation: string, } | { "kind": "step_overturned", step: number, explanation: string, findings: Array<Finding>, } | { "kind": "steps_final", count: number, } | { "kind": "kept", flow: string, } | { "kind": "replied", reply: Reply, } | { "kind": "run_ended", ending: Ending, };

export type Exception = { message: string, 
/**
 * The address of the script that threw it, if known.
 */
script: string, 
/**
 * The mark of the action that caused it.
 */
baselineAt: number, at: number, 
/**
 * It is a slip in the code that a framework caught and only logged.
 */
caught: boolean, };

/**
 * What kind of input an element takes.
 */
export type Field = "text" | "password" | "card" | "picker" | "editor" | "select" | "slider" | "file";

export type FieldText = { "kind": "setting", change: SettingChange, } | { "kind": "file_name", file: string, };

export type Finding = { rule: Rule, text: string, 
/**
 * The element that it is about, as a selector would name it.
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
ignore: Array<string>, steps: Array<FlowStep>, };

export type FlowPart = "all" | "step" | "from_here";

export type FlowStep = { name: string | null, 
/**
 * A plain action, or a small objective for the model. Variables are still to be filled in.
 */
action: string | null, expect: Array<string>, optional: boolean, retries: number | null, timeout: number | null, ignore: Array<string>, place: SourceLocation, };

export type FlowSummary = { id: number, name: string, about: Remark, };

export type FrameKind = "sent" | "received" | "broken";

export type FrontTab = { id: number, url: string, title: string, };

/**
 * One frame at one moment.
 */
export type Glimpse = { document: string, url: string, title: string, text: PageText, headings: Array<string>, 
/**
 * The text of live regions.
 */
messages: Array<string>, };

export type HeldKind = "request" | "form" | "beacon" | "socket";

/**
 * A write that waits in its page until the core has judged it.
 */
export type HeldWrite = { id: number, kind: HeldKind, method: string, url: string, sent: string, digest: number, baselineAt: number | null, onLoad: boolean, follows: boolean, 
/**
 * It got past the hooks, and the browser's own rules have stopped it for good.
 */
blocked: boolean, };

/**
 * A point that passed the hit test. With no element, whatever is there is meant.
 */
export type HitPoint = { element: string | null, point: CssPoint, };

/**
 * What came of bringing an element into view and hit-testing it.
 */
export type HitTest = { "kind": "clear", spot: HitPoint, } | { "kind": "covered", by: Cover, } | { "kind": "moving" } | { "kind": "gone" };

export type Image = { mediaType: string, base64: string, width: number, height: number, };

export type Indicator = { id: string, kind: IndicatorKind, name: string, 
/**
 * As a selector would name it.
 */
selector: string, 
/**
 * It is small, and covers nothing.
 */
minor: boolean, rect: CssRect, 
/**
 * It already showed at the mark.
 */
beforeBaseline: boolean, };

export type IndicatorKind = "busy" | "progress" | "spinner" | "skeleton" | "words";

export type Input = "page" | "trusted";

export type InputCommand = { "kind": "navigate", url: string, } | { "kind": "back" } | { "kind": "forward" } | { "kind": "reload" } | { "kind": "click", spot: HitPoint, button: Button, count: number, } | { "kind": "hover", spot: HitPoint, } | { "kind": "type", spot: HitPoint, text: string, } | { "kind": "press", chord: Chord, } | { "kind": "leave", element: string, } | { "kind": "choose", element: string, index: number, } | { "kind": "scroll", direction: Direction, within: string | null, } | { "kind": "drag", from: HitPoint, to: HitPoint, } | { "kind": "upload", spot: HitPoint, file: UserFile, } | { "kind": "answer_dialog", answer: DialogAnswer, } | { "kind": "switch_tab", tab: number, } | { "kind": "close_tab" };

/**
 * What the text in the box is meant as.
 */
export type Intent = "do" | "ask" | "check";

/**
 * Why an element is thought to respond, weakest first.
 */
export type Interactivity = "plain_text" | "cursor" | "listener" | "role" | "native";

export type Job = { "kind": "objective", text: string, url: string | null, earlier: Array<string>, } | { "kind": "flow", flow: Flow, } | { "kind": "ask", question: string, } | { "kind": "check", expectation: string, } | { "kind": "session" } | { "kind": "test_model" };

export type LibraryCall = { "kind": "observe", screenshot: boolean, } | { "kind": "act", sentence: string, } | { "kind": "verify", sentence: string, pictured: boolean, } | { "kind": "detect_state", bySight: boolean, } | { "kind": "wait_for_ready", maxPolls: number | null, pollInterval: number | null, bySight: boolean, } | { "kind": "analyze", question: string, schema: string | null, pictured: boolean, } | { "kind": "next_action", objective: string, } | { "kind": "read", lines: string, } | { "kind": "workflow", steps: Array<WorkflowStepFacts>, resumed: Bookmark | null, };

export type Listed = { hint: string, role: string, name: string, 
/**
 * Its value and status, as its line gives them: `value "Oslo" focused`.
 */
status: string, blocked: boolean, rect: CssRect, };

export type Load = "navigating" | "parsing" | "parsed" | "complete";

export type Message = { "kind": "logged", entry: Entry, } | { "kind": "refused", reason: string, };

/**
 * An endpoint or model that is left out is the provider's preset.
 */
export type ModelSettings = { provider: Provider, endpoint: string | null, model: string | null, key: string | null, };

export type ModelView = { provider: Provider, endpoint: string, defaultEndpoint: string, model: string, defaultModel: string, needsKey: boolean, hasKey: boolean, 
/**
 * The key is not yet bound to an endpoint.
 */
keyIsEarly: boolean, testing: boolean, 
/**
 * What the connection test found, or what the settings still lack.
 */
finding: Remark | null, };

export type Moment = "hinted" | "before" | "after";

export type Motion = { "kind": "click", at: CssPoint, } | { "kind": "double_click" } | { "kind": "right_click" } | { "kind": "drag" } | { "kind": "key", chord: Chord, } | { "kind": "type", text: string, password: boolean, } | { "kind": "choose", option: string, } | { "kind": "tick", on: boolean, } | { "kind": "upload", name: string, } | { "kind": "dialog", answer: DialogAnswer, } | { "kind": "page_moves" } | { "kind": "arrive", way: Way, } | { "kind": "pick" } | { "kind": "end" };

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
 * That answer was the armed one, not the dismissal that stands in for none.
 */
armed: boolean, };

/**
 * A variable that a flow uses and does not set.
 */
export type Need = { name: string, secret: boolean, };

export type NewSecretView = { name: string, host: string, hasValue: boolean, 
/**
 * Goes up when the form has been taken, and is to be emptied.
 */
added: number, };

/**
 * Text that stands out as a message. `rules` judges its tone from these facts.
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
 * As a selector would name it.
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
 * It already showed at the mark, and has not been shown afresh since.
 */
beforeBaseline: boolean, 
/**
 * The same words showed at the mark too.
 */
again: boolean, 
/**
 * The page's own ticking brought it.
 */
byItself: boolean, 
/**
 * It came after the mark and has gone again.
 */
gone: boolean, };

export type NoticeSource = "alert" | "status" | "validation" | "heading" | "text";

export type Observation = { url: string, title: string, blockers: Array<Blocker>, scroll: ScrollPosition, elements: Array<Listed>, 
/**
 * How many more elements are in view than are listed.
 */
unlisted: number, unreadFrames: Array<string>, text: string, state: State, error_message: string | null, active_step: string | null, confidence: Confidence, };

export type Operation = { "kind": "open", url: string, } | { "kind": "observe" } | { "kind": "find", text: string, } | { "kind": "read", page: number, } | { "kind": "act", step: string, } | { "kind": "verify", expect: string, } | { "kind": "ask", question: string, schema: string | null, } | { "kind": "run_flow", flow: Flow, } | { "kind": "finish" } | { "kind": "save", name: string, };

export type Options = { model: ModelSettings | null, 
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
 * The verified steps are compiled into a flow, which the log gives before the run ends.
 */
keep: boolean, 
/**
 * The state comes from the model alone, by polling screenshots.
 */
visionOnly: Polling | null, budget: Budget, 
/**
 * For steps whose flow sets none.
 */
timeout: number | null, };

export type Outcome = "changed" | "no_change" | "blocked" | "not_found" | "ambiguous" | "refused" | "unknown";

export type PageStatus = { at: number, 
/**
 * When the mark was set; before the first, when watching began.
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
 * Signs of loading that show now.
 */
indicators: Array<Indicator>, 
/**
 * Messages that show now, and those that came and went since the mark.
 */
notices: Array<Notice>, 
/**
 * The current step of a multi-step form.
 */
activeStep: string | null, 
/**
 * How many show in the top frame.
 */
passwordFields: number, 
/**
 * The fields that the page has set since they last had input, with no input behind that: as it loads, say.
 */
refilled: Array<string>, 
/**
 * Requests under way, and the most recent that ended, from before the mark too. Oldest first.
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
 * With a frame unread or the text cut at its limit, nothing can be said to be absent.
 */
unreadFrames: Array<string>, truncated: boolean, };

export type PanelCommand = { "kind": "look", tab: FrontTab | null, } | { "kind": "show", screen: Screen, } | { "kind": "dismiss_notice" } | { "kind": "dismiss_welcome" } | { "kind": "undo" } | { "kind": "dismiss_undo" } | { "kind": "typing", field: FieldText | null, } | { "kind": "draft", text: string, } | { "kind": "example", text: string, } | { "kind": "attach", file: UserFile, } | { "kind": "detach", name: string, } | { "kind": "start", intent: Intent, } | { "kind": "share" } | { "kind": "pause" } | { "kind": "resume" } | { "kind": "stop" } | { "kind": "answer", asked: number, answer: Answer, } | { "kind": "draft_answer", asked: number, text: string, } | { "kind": "new_task" } | { "kind": "picture", run: number, step: number, moment: Moment, } | { "kind": "report" } | { "kind": "save_flow" } | { "kind": "apply_healing" } | { "kind": "set", change: SettingChange, } | { "kind": "forget", approval: Approval, } | { "kind": "test_model" } | { "kind": "new_flow" } | { "kind": "import_flow", file: UserFile, } | { "kind": "edit_flow", id: number, } | { "kind": "close_flow" } | { "kind": "write_flow", text: string, } | { "kind": "rename_flow", file: string, } | { "kind": "caret", line: number, } | { "kind": "show_target" } | { "kind": "run_flow", id: number, part: FlowPart, vars: { [key in string]: string }, } | { "kind": "export_flow" } | { "kind": "delete_flow" } | { "kind": "record" } | { "kind": "pick", on: boolean, } | { "kind": "unrecord", index: number, } | { "kind": "finish_recording" } | { "kind": "discard_recording" } | { "kind": "open_run", id: number, } | { "kind": "clear_history" };

export type PanelUpdate = { "kind": "shell", view: ShellView, } | { "kind": "draft", view: string, } | { "kind": "composer", view: ComposerView, } | { "kind": "run", view: RunView | null, } | { "kind": "settings", view: SettingsView, } | { "kind": "library", view: Array<FlowSummary>, } | { "kind": "editor", view: EditorView | null, } | { "kind": "flow_text", view: string, } | { "kind": "recording", view: RecordingView | null, } | { "kind": "history", view: Array<PastRun>, } | { "kind": "steps", run: number, steps: Array<StepView>, } | { "kind": "picture", run: number, step: number, moment: Moment, image: Image, } | { "kind": "download", name: string, mediaType: string, text: string, };

export type PastRun = { id: number, title: string, started: number, status: RunStatus, totals: string, 
/**
 * What it takes in storage.
 */
bytes: number, };

export type Permit = { "kind": "visit" } | { "kind": "risk", "risk": Risk };

export type Polling = { maxPolls: number, pollInterval: number, };

/**
 * Something wrong with a flow, shown as `file:line:column: message`.
 */
export type Problem = { place: SourceLocation, message: string, };

export type Progress = { "kind": "started", step: number, name: string, } | { "kind": "waiting", step: number, name: string, reason: string, } | { "kind": "acting", step: number, name: string, } | { "kind": "ended", step: number, name: string, status: StepStatus, explanation: string, };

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

export type Provider = "anthropic" | "openai" | "gemini" | "ollama" | "openrouter" | "azure" | "lmstudio" | "llamacpp";

export type Purpose = "document" | "frame" | "data" | "code" | "beacon" | "media";

export type QueryResult = { url: string, title: string, viewport: CssSize, scroll: ScrollPosition, 
/**
 * In reading order, frames in their places.
 */
elements: Array<Element>, 
/**
 * The smallest elements whose text, name or value contains the scope's `near`, if only inside a word.
 * Where it is in the text, `text` has the lines around it and `weak_names` the text nodes that hold it.
 */
anchors: Array<Element>, covers: Array<Cover>, 
/**
 * The text in view, a line for each block. For `ElementQuery::Passages`, that text instead.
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
truncated: boolean, 
/**
 * Why a selector or path could not be used.
 */
problem: string | null, };

export type Question = { about: QuestionKind, text: string, };

export type QuestionKind = "next_action" | "model_question" | "risky_action" | "new_site" | "repeat" | "secret";

export type QuestionView = { asked: number, heading: string, text: string, takesText: boolean, 
/**
 * The answer as far as it has been written.
 */
draft: string, 
/**
 * The first choice is harmless, so it may take the focus.
 */
routine: boolean, choices: Array<[string, Answer]>, };

/**
 * Whether a person could get at an element. What nobody can see is never reported.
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
 * Text that came and went, short-lived toasts too.
 */
appeared: Array<string>, disappeared: Array<string>, 
/**
 * The other effects, in words: a navigation, a new tab, a download, a request.
 */
effects: Array<string>, dialogs: Array<NativeDialog>, writes: Array<Write>, 
/**
 * Why the step failed, and what it was only warned of, each with its rule.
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
 * Something may have come of it, so that doing it again could do it twice.
 */
leftTrace: boolean, waited: number, };

export type RecordedView = { action: string | null, expect: Array<string>, };

export type RecordingView = { url: string, picking: boolean, steps: Array<RecordedView>, 
/**
 * What could not be recorded.
 */
warnings: Array<string>, };

export type Remark = { tone: Tone, text: string, };

export type RememberedView = { approval: Approval, what: string, };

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
 * It goes to the site of the top page or of the frame that made it.
 */
sameSite: boolean, started: number, ended: number | null, 
/**
 * Known once the headers are in, which for a stream is long before it ends.
 */
status: number | null, 
/**
 * The browser's word for why no answer came.
 */
error: string | null, 
/**
 * It is an event stream, or the page's own ticking started it.
 */
background: boolean, 
/**
 * Only the page says so, and the browser has not seen it. It is judged and is a trace, but it is no effect.
 */
unconfirmed: boolean, 
/**
 * It was called off before it had an answer: by the page, or because the page was left.
 */
aborted: boolean, 
/**
 * Where it was redirected to.
 */
redirect: string | null, 
/**
 * The mark of the action that it descends from, which may be an earlier one.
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
 * The start of its body, and a number that tells the whole from another.
 */
sent: string, digest: number, 
/**
 * The outline of its answer if that is JSON, else its start.
 */
reply: string | null, 
/**
 * The page sent it on getting the answer to another.
 */
follows: boolean, 
/**
 * The page changed on getting the answer.
 */
changedPage: boolean, 
/**
 * It was sent so that it outlives the page, or so that the answer cannot be read.
 */
detached: boolean, };

export type Risk = "pays" | "deletes" | "sends" | "publishes" | "grants_access" | "flagged";

/**
 * What a scope finds in the element's frame, and in each of the others.
 */
export type Rivals = { query: ElementQuery, here: QueryResult, elsewhere: Array<QueryResult>, };

/**
 * What a finding rests on. docs/verdicts.md explains each.
 */
export type Rule = "write-rejected" | "write-unknown" | "write-bounced" | "write-refused" | "read-failed" | "exception" | "logged-exception" | "error-page" | "failure-words" | "refusal-words" | "error-style" | "warning-style" | "invalid-field" | "download-failed" | "site-not-allowed" | "still-loading" | "not-arrived" | "value-lost" | "taken-back" | "no-effect" | "input-unconfirmed" | "action-broke-off" | "expectation";

export type Ruling = "pass" | "fail" | "inconclusive";

export type RunRecord = { title: string, started: number, took: number, steps: Array<StepRecord>, modelCalls: number, usage: Usage, paused: boolean, question: Question | null, 
/**
 * The verified steps as a flow file, if the run was to keep them.
 */
flow: string | null, ending: Ending | null, };

export type RunStatus = "passed" | "failed" | "stopped" | "could_not_run";

export type RunView = { id: number, title: string, 
/**
 * What it is doing now, or how it ended, in a word or two.
 */
status: string, 
/**
 * Steps, time and tokens.
 */
totals: string, paused: boolean, question: QuestionView | null, ending: Ending | null, canSave: boolean, 
/**
 * A click had no effect, and the browser's own input might have one.
 */
offerTrusted: boolean, 
/**
 * The diff that would make the flow's healed steps last.
 */
healing: string | null, };

export type Screen = "run" | "flows" | "history" | "settings";

/**
 * A capture as the browser made it. It stays inside the browser until it is [`Drawing`]-ready.
 */
export type Screenshot = { dataUrl: string, viewport: CssSize, 
/**
 * Where card fields, and any of the texts that were to be hidden, show.
 */
masks: Array<CssRect>, };

/**
 * How many CSS pixels of the page lie beyond each edge of the viewport, or of a pane.
 */
export type ScrollPosition = { above: number, below: number, left: number, right: number, };

export type Secret = { name: string, value: string, 
/**
 * The host that it may be typed into, subdomains included. With none, the site that the run starts on.
 */
host: string | null, };

export type SelectOption = { label: string, value: string, selected: boolean, disabled: boolean, };

export type SettingChange = { "kind": "provider", provider: Provider | null, } | { "kind": "endpoint", text: string, } | { "kind": "model", text: string, } | { "kind": "key", text: string, } | { "kind": "switch", name: Switch, on: boolean, } | { "kind": "number", name: Dial, text: string, } | { "kind": "allow", text: string, } | { "kind": "allow_write", text: string, } | { "kind": "new_secret", name: string, host: string, value: string | null, } | { "kind": "add_secret", secret: Secret, } | { "kind": "remove_secret", name: string, host: string, };

export type SettingsView = { providers: Array<[Provider, string]>, model: ModelView | null, stepByStep: boolean, 
/**
 * None in a browser that has no trusted input.
 */
trusted: boolean | null, visionOnly: boolean, pictures: boolean, heal: boolean, numbers: Array<[Dial, number]>, allow: Array<string>, 
/**
 * What was entered for `allow` and is not in force.
 */
refusedAllow: string | null, readOnly: boolean, allowWrite: Array<string>, newSecret: NewSecretView, 
/**
 * Each secret's name and host.
 */
secrets: Array<[string, string]>, remembered: Array<RememberedView>, };

export type ShellView = { screen: Screen, welcome: boolean, notice: Remark | null, 
/**
 * The sign that runs are read-only.
 */
readOnly: Remark | null, 
/**
 * The removal that can be taken back.
 */
undo: string | null, 
/**
 * A run or a recording is under way.
 */
busy: boolean, };

export type Sighting = { element: Element, rivals: Array<Rivals>, };

/**
 * A socket message that an action sent, or what followed one.
 */
export type SocketFrame = { url: string, kind: FrameKind, at: number, 
/**
 * Its outline if it is JSON, else its start. None if it is binary.
 */
text: string | null, 
/**
 * The mark of the action that sent it.
 */
baselineAt: number | null, 
/**
 * The input itself led to it, and not something that arrived since.
 */
direct: boolean, 
/**
 * The server sends its like unasked.
 */
usual: boolean, };

/**
 * Where something stands in a file, counted from 1.
 */
export type SourceLocation = { file: string, line: number, column: number, };

export type State = "loading" | "error" | "success" | "empty" | "ready" | "unknown";

export type StepRecord = { sentence: string, name: string | null, place: SourceLocation | null, 
/**
 * 1 for the steps within a flow's small objective.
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
writing: Array<string>, receipt: Receipt | null, verdicts: Array<Verdict>, healed: string | null, warnings: Array<string>, modelCalls: number, usage: Usage, hinted: Image | null, before: Image | null, after: Image | null, };

export type StepStatus = "running" | "passed" | "failed" | "skipped" | "interrupted";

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

export type Switch = "readOnly" | "stepByStep" | "trusted" | "visionOnly" | "pictures" | "heal";

export type TabError = { "kind": "closed" } | { "kind": "crashed" } | { "kind": "hidden" } | { "kind": "failed", reason: string, };

export type TabInfo = { id: number, url: string, title: string, 
/**
 * The run is working in it now.
 */
current: boolean, };

/**
 * How a host is to take hold of a tab.
 */
export type TabSettings = { 
/**
 * With none, the active tab.
 */
tab: number | null, input: Input, 
/**
 * If any, pages, frames and tabs of other hosts than these and their subdomains are stopped before the request.
 */
allow: Array<string>, };

export type Timer = { set: number, length: number, 
/**
 * The mark of the action that set it off. None if the pointer's arrival or the document's loading did.
 */
baselineAt: number | null, repeats: boolean, };

export type Tone = "plain" | "good" | "warn" | "bad";

export type Touch = { motion: Motion, 
/**
 * The same for all that comes of one press of a button or a key.
 */
cause: string, sighting: Sighting | null, 
/**
 * None while typing goes on in one field, and for what no page has seen.
 */
before: Glimpse | null, };

export type UiState = { state: State, error_message: string | null, active_step: string | null, confidence: Confidence, };

export type Usage = { inputTokens: number, outputTokens: number, };

/**
 * A file that the user named. It travels whole, so the browser needs no shared disk.
 */
export type UserFile = { 
/**
 * As the step or the objective spells it.
 */
path: string, name: string, mediaType: string, base64: string, };

export type Verdict = { expectation: string, ruling: Ruling, explanation: string, };

export type Wait = { reason: string, started: number, took: number, };

/**
 * How a tab came to an address.
 */
export type Way = "page" | "address" | "reload" | "history";

/**
 * Where a touch came from, by the browser's own account. The address and title are the tab's.
 */
export type Whereabouts = { tab: number, frame: number, url: string, title: string, };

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
 * What the answer gave as its reason, or why there was none.
 */
reason: string | null, 
/**
 * It was answered with a sign-in page.
 */
bounced: boolean, 
/**
 * It failed, and the page itself sent it again with success.
 */
madeGood: boolean, 
/**
 * Only the page says so, as when a service worker answers. It is then no effect.
 */
unconfirmed: boolean, 
/**
 * The step's `ignore` names it.
 */
ignored: boolean, 
/**
 * When the page could first know its result. None while it is under way.
 */
answered: number | null, };

export type WriteResult = "accepted" | "rejected" | "unknown";

/**
 * What a host is to hold, and what the browser itself is to stop unless it has been let go.
 */
export type WriteRules = { hold: boolean, blockAll: boolean, blockDeletes: boolean, 
/**
 * Parts of addresses.
 */
blockedParts: Array<string>, };
