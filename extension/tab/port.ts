// The interface through which the core drives a tab.

import type {
  ConsoleMessage,
  Delivery,
  DialogAnswer,
  ElementQuery,
  HeldWrite,
  HitTest,
  Input,
  InputCommand,
  OwnAnswer,
  OwnRequest,
  PageStatus,
  PageText,
  PictureComparison,
  PictureRequest,
  QueryResult,
  Screenshot,
  StubAnswer,
  TabError,
  TabInfo,
  WriteRules,
} from "../generated/types.ts";

/** The core's `Tab` port (src/ports.rs), as the extension and the in-page library each provide it. */
export interface TabPort {
  readonly input: Input;
  readonly mustWaitToCapture?: boolean;
  pageStatus(): Promise<PageStatus>;
  query(elementQuery: ElementQuery): Promise<QueryResult>;
  text(): Promise<PageText>;
  hitTest(element: string): Promise<HitTest>;
  setBaseline(target: string | null, armed: DialogAnswer | null): Promise<void>;
  perform(command: InputCommand): Promise<Delivery>;
  capture(hide: string[]): Promise<Screenshot>;
  send(request: OwnRequest): Promise<OwnAnswer>;
  comparePicture(request: PictureRequest): Promise<PictureComparison>;
  tabs(): Promise<TabInfo[]>;
  release(): Promise<void>;
  nextNews?(): Promise<void>;
  console?(): Promise<ConsoleMessage[]>;
  runInBackground?(): Promise<void>;
  openSecond?(): Promise<TabPort>;
  /** The core's `Gate` port, where the host can hold writes. */
  setWriteRules?(rules: WriteRules): Promise<void>;
  nextHeld?(): Promise<HeldWrite>;
  decideHeld?(id: number, decision: boolean | StubAnswer): Promise<boolean>;
}

/** Sends a request to a model. If no answer comes, the error says why. */
export interface ModelFetch {
  fetch(request: Request): Promise<Response>;
}

/** Carries a `TabError` to the core. Anything else that a port throws reaches it as `failed`. */
export class TabFailure extends Error {
  constructor(readonly tabError: TabError) {
    super(tabError.kind === "failed" ? tabError.reason : tabError.kind);
  }
}
