import type {
  Aim,
  Deed,
  Delivery,
  DialogAnswer,
  Input,
  PageText,
  Pulse,
  Scope,
  Screenshot,
  Survey,
  TabError,
  TabInfo,
} from "../generated/types.ts";

/** The core's `Tab` port (src/ports.rs), as the extension and the in-page library each provide it. */
export interface TabPort {
  readonly input: Input;
  pulse(): Promise<Pulse>;
  survey(scope: Scope): Promise<Survey>;
  text(): Promise<PageText>;
  aim(element: string): Promise<Aim>;
  mark(target: string | null, armed: DialogAnswer | null): Promise<void>;
  perform(deed: Deed): Promise<Delivery>;
  capture(hide: string[]): Promise<Screenshot>;
  tabs(): Promise<TabInfo[]>;
  release(): Promise<void>;
}

/** Carries a `TabError` to the core. Anything else that a port throws reaches it as `failed`. */
export class TabFailure extends Error {
  constructor(readonly tabError: TabError) {
    super(tabError.kind === "failed" ? tabError.reason : tabError.kind);
  }
}
