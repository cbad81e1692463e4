"""browser-use's Agent with its default options. It takes the same orders as driver.ts."""

import asyncio
import json
import os
import sys
from typing import Any

# These are read on import.
os.environ.update(
    ANONYMIZED_TELEMETRY="false",
    BROWSER_USE_CLOUD_HINTS="false",
    BROWSER_USE_CLOUD_SYNC="false",
    BROWSER_USE_DISABLE_EXTENSIONS="1",
    BROWSER_USE_LOGGING_LEVEL="result",
    BROWSER_USE_VERSION_CHECK="false",
)

from browser_use import Agent, BrowserSession, ChatOpenAI  # noqa: E402


class Driver:
    def __init__(self) -> None:
        self.model = ChatOpenAI(model="scripted", base_url=f"{os.environ['SITE']}/v1", api_key="none")
        self.browser = BrowserSession(
            cdp_url=os.environ["CDP"],
            keep_alive=True,
            enable_default_extensions=False,
            viewport={"width": 1280, "height": 800},
        )
        self.agent: Agent | None = None

    async def open(self, url: str, job: dict[str, Any] | None) -> None:
        await self.browser.navigate_to(url)
        if job:
            self.agent = Agent(job["objective"], self.model, browser_session=self.browser, directly_open_url=False)

    async def work(self) -> None:
        if self.agent is None:
            raise RuntimeError("no job has been opened")
        history = await self.agent.run(max_steps=60)
        if history.has_errors():
            raise RuntimeError([error for error in history.errors() if error])


async def main() -> None:
    driver = Driver()
    await driver.browser.start()
    while line := await asyncio.to_thread(sys.stdin.readline):
        order = json.loads(line)
        failure = None
        try:
            await (driver.work() if order == "work" else driver.open(order["open"], order.get("job")))
        except Exception as error:
            failure = repr(error)
        os.write(3, f"{json.dumps(failure)}\n".encode())


asyncio.run(main())
