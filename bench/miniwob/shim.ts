// Runs in each task's page, in place of MiniWoB++'s own episode handling. It seeds and starts the episode, sets no
// time limit, and tells the reward to the server alone: the page shows only that the episode is over.

declare const core: {
  startEpisode(): void;
  endEpisode(reward: number): void;
  getUtterance(): string | { utterance: string };
};
declare function genProblem(): void;

const query = new URLSearchParams(location.search);

function tell(what: "start" | "end", body: string): void {
  void fetch(`/episodes/${query.get("episode")}/${what}`, { method: "POST", body });
}

core.startEpisode = () => {};

core.endEpisode = (reward) => {
  core.endEpisode = () => {};
  tell("end", String(reward));
  const notice = document.body.appendChild(document.createElement("p"));
  notice.textContent = "The episode is over.";
  notice.style.cssText = "position: absolute; top: 0; left: 400px; padding: 8px; background: white";
};

// After the task's own `onload`, which may still have widgets to set up.
addEventListener("load", () => {
  Object.assign(window, { WOB_DATA_MODE: "train" });
  (Math as Math & { seedrandom(seed: number): void }).seedrandom(Number(query.get("seed")));
  genProblem();
  const said = core.getUtterance();
  tell("start", typeof said === "string" ? said : said.utterance);
});

export {};
