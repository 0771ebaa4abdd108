// Keeps the page up to date. The server renders it; this only swaps the parts, counts down and reconnects.
"use strict";

const SILENCE = 8000; // the server sends a sign of life every three seconds
const RETRY = 1000;
const element = (id) => document.getElementById(id);
const address = `events/${document.body.dataset.view}${location.search}`;
const shown = {};
let notices = JSON.parse(document.body.dataset.notices);
let clock = { left: null };
let source, timer, over;

// A screen reader loses its place in what is replaced, and repeats a caption that is set again.
function setText(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

function setHtml(id, html) {
  if (shown[id] === html) return;
  const focused = element(id).contains(document.activeElement) && document.activeElement.getAttribute("href");
  element(id).innerHTML = shown[id] = html;
  for (const link of element(id).querySelectorAll("a")) {
    if (focused && link.getAttribute("href") === focused) link.focus();
  }
}

function tell(key) {
  setText("notice", key ? notices[key] : "");
  document.body.classList.toggle("stale", Boolean(key) && key !== "over");
}

function countDown() {
  element("clock").hidden = clock.left === null;
  if (clock.left === null) return;
  const left = Math.max(0, Math.ceil(clock.left - (clock.runs ? (Date.now() - clock.at) / 1000 : 0)));
  setText("clock", `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`);
  element("clock").setAttribute("aria-label", `${notices.time_left} ${element("clock").textContent}`);
  element("clock").classList.toggle("last", left <= 300);
}

function update(news) {
  if (news.main !== undefined) {
    notices = news.notices;
    document.documentElement.lang = news.language;
    document.title = news.title;
    setHtml("header", news.header);
    setHtml("main", news.main);
    setText("words", news.words);
    setText("question", news.question);
  }
  clock = { left: news.left, runs: news.runs, at: Date.now() };
  over = news.over;
  countDown();
  tell(over && "over");
  if (over) hangUp();
}

function hangUp() {
  clearTimeout(timer);
  if (source) source.close();
}

// An EventSource gives up for good after a refusal, and never notices a network that has just gone.
function dropped() {
  hangUp();
  if (!element("notice").textContent) tell("offline");
  timer = setTimeout(connect, RETRY);
  fetch(address, { method: "HEAD" }).then(
    (answer) => source.readyState === EventSource.OPEN || tell({ 404: "expired", 503: "full" }[answer.status] || "offline"),
    () => {},
  );
}

function connect() {
  hangUp();
  if (document.hidden || over) return; // a browser has only six connections for all its tabs
  source = new EventSource(address);
  source.onerror = dropped;
  source.onmessage = (event) => {
    clearTimeout(timer);
    timer = setTimeout(dropped, SILENCE);
    update(JSON.parse(event.data));
  };
  timer = setTimeout(dropped, SILENCE);
}

document.addEventListener("visibilitychange", connect);
window.addEventListener("offline", () => over || dropped());
setInterval(countDown, 250);
connect();
