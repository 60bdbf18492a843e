// Actions wait in the browser's storage, and go in order until the server has answered each. One may safely go twice.
const PATIENCE = 8000;
const PAUSE = 2000;

// Gives no status if the server did not answer in time.
export async function post(address, data) {
  const token = document.querySelector("[name=csrf-token]").content;
  const headers = { Accept: "application/json", "Content-Type": "application/json", "X-CSRF-Token": token };
  try {
    const answer = await fetch(address, { method: "POST", headers, body: JSON.stringify(data), signal: AbortSignal.timeout(PATIENCE) });
    return { status: answer.status, body: await answer.json() };
  } catch {
    return {};
  }
}

export class Outbox {
  #waiting;
  #sending = Promise.resolve();
  #made = 0;
  stuck = false;

  // `listener` hears `answered(action, outcomes)`, `refused(action, message)` and `delayed(message)`.
  constructor(address, listener) {
    Object.assign(this, { address, listener });
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(`${address} `));
    this.#waiting = keys.sort().map((key) => ({ ...JSON.parse(localStorage.getItem(key)), tried: true }));
  }

  get waiting() {
    return [...this.#waiting];
  }

  add(action) {
    action.key = `${this.address} ${Date.now()} ${String(this.#made++).padStart(6, "0")} ${Math.random()}`;
    localStorage.setItem(action.key, JSON.stringify(action));
    this.#waiting.push(action);
    if (!this.stuck) this.send();
  }

  // Resolves when all have gone, or one could not.
  send() {
    return (this.#sending = this.#sending.then(() => this.#drain()));
  }

  async #drain() {
    while (this.#waiting.length) {
      const [action] = this.#waiting;
      const sentElsewhere = !localStorage.getItem(action.key); // by another tab, which may have undone it since
      const { status, body } = sentElsewhere ? { status: 200, body: [] } : await post(this.address, { version: action.version, edits: action.edits });
      this.stuck = ![200, 404, 409, 422].includes(status);
      if (this.stuck) {
        action.tried = true;
        clearTimeout(this.timer);
        this.timer = setTimeout(() => this.send(), PAUSE);
        return this.listener.delayed(status === 401 || status === 403 ? "You are signed out. Sign in from another tab, and reload this one." : (body?.detail ?? "rubricate is not answering."));
      }
      localStorage.removeItem(this.#waiting.shift().key);
      if (status === 200) this.listener.answered(action, body);
      else this.listener.refused(action, body.detail);
    }
  }
}
