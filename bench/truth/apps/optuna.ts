// Optuna Dashboard: a React application with a JSON API. Each trial has a study of its own.

import { join } from "node:path";
import type { Locator, Page } from "playwright-core";
import { freePort } from "../../../tests/browser/support/free-port.ts";
import { scratch } from "../../../tests/browser/support/program.ts";
import type { Journey, StartApplication } from "../application.ts";
import { install, serve } from "../install.ts";

// The dashboard, with routes under /store for what its API cannot do, such as adding a trial or reopening one.
const SERVER = `
import bottle, copy, sys, optuna, optuna_dashboard as dashboard
from optuna.artifacts import FileSystemArtifactStore, upload_artifact
from optuna_dashboard import preferential
from optuna_dashboard._cli import run_wsgiref

storage, files, prepared = optuna.storages.InMemoryStorage(), FileSystemArtifactStore("."), {}
app = dashboard.wsgi(storage, artifact_store=files)

# This version's page reads every answer as JSON, so it would take a 204 for a failure.
@app.hook("after_request")
def keep_body():
    if bottle.response.status_code == 204:
        bottle.response.status = 200

@app.post("/store/<name>/make/<kind>")
def make(name, kind):
    if kind == "comparison":
        sampler = optuna.samplers.RandomSampler()
        study = preferential.create_study(study_name=name, storage=storage, n_generate=3, sampler=sampler)
        for colour in ["Amber", "Blue", "Cyan"]:
            trial = study.ask()
            trial.suggest_float("shade", 0, 1)
            dashboard.save_note(trial, colour)
    else:
        study = optuna.create_study(study_name=name, storage=storage)
        trial = study.ask()
    if kind == "score":
        choice = dashboard.ChoiceWidget(choices=["Good", "Bad"], values=[1, 73], description="Quality")
        dashboard.register_objective_form_widgets(study, [choice])
    if kind == "attribute":
        field = dashboard.TextInputWidget(description="Weight", user_attr_key="weight")
        dashboard.register_user_attr_form_widgets(study, [field])
    if kind == "artifact":
        with open(name + ".bin", "w") as file:
            file.write(name)
        upload_artifact(artifact_store=files, file_path=file.name, study_or_trial=trial)
    id = storage.get_study_id_from_name(name)
    prepared[name] = id, copy.deepcopy(storage._studies[id])
    return str(id)

@app.post("/store/<name>/remove")
def remove(name):
    for study in storage.get_all_studies():
        if name in study.study_name:
            storage.delete_study(study._study_id)

@app.post("/store/<name>/roll-back")
def roll_back(name):
    with storage._lock:
        remove(name)
        if name not in prepared:
            return
        id, study = copy.deepcopy(prepared[name])
        storage._studies[id], storage._study_name_to_id[name], storage._prev_waiting_trial_number[id] = study, id, 0
        for trial in study.trials:
            storage._trial_id_to_study_id_and_number[trial._trial_id] = id, trial.number
        app._inmemory_cache._trials_cache.pop(id, None)

# Unlike the API, this reads past the dashboard's cache of trials.
@app.get("/store/<name>")
def read(name):
    with storage._lock:
        return {"studies": [
            {
                "name": study.study_name,
                "attributes": study.system_attrs,
                "trials": [
                    {"state": trial.state.name, "value": trial.value, "attributes": trial.user_attrs | trial.system_attrs}
                    for trial in storage.get_all_trials(study._study_id)
                ],
            }
            for study in storage.get_all_studies() if name in study.study_name
        ]}

run_wsgiref(app, "127.0.0.1", int(sys.argv[1]), True)`;

interface Study {
  name: string;
  attributes: Record<string, unknown>;
  trials: { state: string; value: number | null; attributes: Record<string, unknown> }[];
}

const button = (within: Page | Locator, name: string): Locator => within.getByRole("button", { name, exact: true });
const card = (page: Page, text: string): Locator => page.locator(".MuiCard-root").filter({ hasText: text });
const countKeys = ({ attributes }: Study, start: string): number =>
  Object.keys(attributes).filter((key) => key.startsWith(start)).length;

export const start: StartApplication = async () => {
  const folder = install("pypi", "optuna-dashboard==0.21.0", "optuna==5.1.0");
  const port = await freePort();
  const stop = await serve(port, join(folder, "bin/python"), ["-c", SERVER, String(port)], { cwd: scratch() });

  const store = async (method: string, path: string): Promise<string> => {
    const answer = await fetch(`http://127.0.0.1:${port}/store/${path}`, { method });
    if (!answer.ok) throw new Error(`${method} /store/${path} answered ${answer.status}`);
    return answer.text();
  };
  const studies = async (name: string): Promise<Study[]> => JSON.parse(await store("GET", name)).studies;
  const count =
    (changes: (study: Study, name: string) => number | boolean): Journey["stored"] =>
    async (name) =>
      (await studies(name)).reduce((sum, study) => sum + Number(changes(study, name)), 0);
  const open =
    (kind: string, page: string): Journey["prepare"] =>
    async (name) =>
      `/dashboard/studies/${await store("POST", `${name}/make/${kind}`)}${page}`;
  const openList: Journey["prepare"] = (name) => store("POST", `${name}/make/plain`).then(() => "/dashboard");
  const undo: Journey["undo"] = async (name) => void (await store("POST", `${name}/roll-back`));

  const journeys: Record<string, Journey> = {
    "create-study": {
      prepare: async () => "/dashboard",
      steps: ['click "Create"', 'type "{{unique}}" into "Study name"', 'click "Create"'],
      async play(page, name) {
        await button(page, "Create").click();
        await page.getByRole("textbox", { name: "Study name" }).fill(name);
        await button(page.getByRole("dialog"), "Create").click();
      },
      check: (page, name) => page.getByRole("link", { name }).waitFor(),
      write: /^POST \/api\/studies /,
      stored: count(() => true),
      undo,
    },
    "rename-study": {
      prepare: openList,
      steps: ['click "rename study" near "{{unique}}"', 'type "{{unique}}-new" into "Study name"', 'click "Rename"'],
      async play(page, name) {
        await button(card(page, name), "rename study").click();
        await page.getByRole("textbox", { name: "Study name" }).fill(`${name}-new`);
        // The field hands its text on after 500 ms, with no sign. An earlier click sends an empty name.
        await page.waitForTimeout(1000);
        await button(page, "Rename").click();
      },
      check: (page, name) => page.getByRole("link", { name: `${name}-new` }).waitFor(),
      write: /^POST \/api\/studies\/\d+\/rename /,
      stored: count((study, name) => study.name === `${name}-new`),
      undo,
    },
    "delete-study": {
      prepare: openList,
      steps: ['click "delete study" near "{{unique}}"', 'click "Yes"'],
      async play(page, name) {
        await button(card(page, name), "delete study").click();
        await button(page, "Yes").click();
      },
      // Not by role, since an open dialog hides every role behind it.
      check: (page, name) => card(page, name).waitFor({ state: "hidden" }),
      write: /^DELETE \/api\/studies\/\d+ /,
      stored: async (name) => Number((await studies(name)).length === 0),
      undo,
    },
    "write-note": {
      prepare: open("plain", "/note"),
      steps: ['click button near "Note"', 'type "Ask {{unique}}" into "Markdown Editor"', 'click "Save"'],
      async play(page, name) {
        await page.getByTestId("EditIcon").click();
        await page.getByRole("textbox", { name: "## What is this feature for?" }).fill(`Ask ${name}`);
        await button(page, "Save").click();
      },
      async check(page, name) {
        await page.getByText("Success to save the note").waitFor();
        await page.getByRole("paragraph").getByText(`Ask ${name}`).waitFor();
      },
      write: /^PUT \/api\/studies\/\d+\/note /,
      stored: count(({ attributes }, name) => attributes["dashboard:note_str:0"] === `Ask ${name}`),
      undo,
    },
    "score-trial": {
      prepare: open("score", "/trials"),
      steps: ['check "Bad"', 'click "Submit"'],
      async play(page) {
        await page.getByRole("radio", { name: "Bad" }).check();
        await button(page, "Submit").click();
      },
      async check(page) {
        await page.getByRole("button", { name: "Trial 0 Complete" }).waitFor();
        await page.getByText("73", { exact: true }).waitFor();
      },
      write: /^POST \/api\/trials\/\d+\/tell /,
      stored: count(({ trials }) => trials[0]?.value === 73),
      undo,
    },
    "fail-trial": {
      prepare: open("plain", "/trials"),
      steps: ['click "Fail Trial"'],
      play: (page) => button(page, "Fail Trial").click(),
      check: (page) => button(page, "Trial 0 Fail").waitFor(),
      write: /^POST \/api\/trials\/\d+\/tell /,
      stored: count(({ trials }) => trials[0]?.state === "FAIL"),
      undo,
    },
    "set-attribute": {
      prepare: open("attribute", "/trials"),
      steps: ['type "42" into "weight - Weight"', 'click "Submit"'],
      async play(page) {
        await page.getByRole("textbox").fill("42");
        await button(page, "Submit").click();
      },
      check: (page) => page.getByText("weight 42").waitFor(),
      write: /^POST \/api\/trials\/\d+\/user-attrs /,
      stored: count(({ trials }) => trials[0]?.attributes.weight === "42"),
      undo,
    },
    "delete-artifact": {
      prepare: open("artifact", "/trials"),
      steps: ['click "delete artifact"', 'click "Yes"'],
      async play(page) {
        await button(page, "delete artifact").click();
        await button(page, "Yes").click();
      },
      check: (page, name) => page.getByText(`${name}.bin`, { exact: true }).waitFor({ state: "hidden" }),
      write: /^DELETE \/api\/artifacts\//,
      // A deleted artifact's record is overwritten with "null".
      stored: count(({ trials }) => Object.values(trials[0]?.attributes ?? {}).includes("null")),
      undo,
    },
    "choose-worst": {
      prepare: open("comparison", ""),
      steps: ['click "Worst" near "Trial 1"'],
      play: (page) => button(card(page, "Trial 1"), "Worst").click(),
      check: (page) => page.getByRole("heading", { name: "Trial 1" }).waitFor({ state: "hidden" }),
      write: /^POST \/api\/studies\/\d+\/preference /,
      stored: count((study) => countKeys(study, "preference:history")),
      undo,
    },
    "skip-trial": {
      prepare: open("comparison", ""),
      steps: ['click "skip trial" near "Trial 1"'],
      play: (page) => button(card(page, "Trial 1"), "skip trial").click(),
      check: (page) => page.getByRole("heading", { name: "Trial 1" }).waitFor({ state: "hidden" }),
      write: /^POST \/api\/studies\/\d+\/\d+\/skip /,
      stored: count((study) => countKeys(study, "preference:skip_trial:")),
      undo,
    },
  };

  return {
    port,
    errorAnswer: () => JSON.stringify({ reason: "The change could not be saved." }),
    journeys,
    cleanUp: async (name) => void (await store("POST", `${name}/remove`)),
    stop,
  };
};
