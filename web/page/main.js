// The page round the player. `?scene=swarm` picks the first scene, and `?webgl` turns WebGPU down.
import init, { Player } from "./player.js";

const RADIANS_PER_PIXEL = 0.006;
const ZOOM_PER_PIXEL = 0.001;
// An edit is loaded once typing has paused for this many milliseconds.
const TYPING_PAUSE = 250;

const canvas = document.querySelector("canvas");
const editor = document.querySelector("textarea");
const status = document.querySelector("#status");
const problems = document.querySelector("#problems");
const scene = document.querySelector("select#scene");
const file = document.querySelector("select#file");
const restart = document.querySelector("button#restart");
const paused = document.querySelector("input#paused");
const query = new URLSearchParams(location.search);

/**
 * The path of a scene, and then those of the files that it includes, however indirectly.
 * @param {Player} player
 * @param {string} first
 * @returns {string[]}
 */
function withIncludes(player, first) {
  const paths = new Set([first]);
  for (const path of paths) {
    for (const [, name] of player.text(path).matchAll(/"([\w./]+\.ron)"/g)) {
      const included = new URL(name, `file:///${path}`).pathname.slice(1);
      if (player.text(included) !== undefined) paths.add(included);
    }
  }
  return [...paths];
}

/** @param {Player} player */
function connectEditor(player) {
  const scenes = player.paths().filter((path) => /^\s*scene:/m.test(player.text(path)));
  scenes.sort((a, b) => Number(a.includes("/")) - Number(b.includes("/")));
  /** @type {{path: string, text: string, timer: number} | undefined} */
  let pending;

  const loadEdit = () => {
    if (!pending) return;
    clearTimeout(pending.timer);
    problems.textContent = player.edit(pending.path, pending.text);
    pending = undefined;
  };
  editor.oninput = () => {
    clearTimeout(pending?.timer);
    pending = { path: file.value, text: editor.value, timer: setTimeout(loadEdit, TYPING_PAUSE) };
  };
  const showFile = () => {
    loadEdit();
    editor.value = player.text(file.value);
  };
  const play = () => {
    loadEdit();
    problems.textContent = player.open(scene.value);
  };
  const showScene = () => {
    play();
    file.replaceChildren(...withIncludes(player, scene.value).map((path) => new Option(path)));
    showFile();
  };
  file.onchange = showFile;
  restart.onclick = play;
  scene.onchange = showScene;

  scene.replaceChildren(...scenes.map((path) => new Option(path.replace(".ron", ""), path)));
  const wanted = `${query.get("scene")}.ron`;
  scene.value = scenes.includes(wanted) ? wanted : "fireworks.ron";
  showScene();
}

/** @param {Player} player */
function connectCamera(player) {
  canvas.onpointerdown = (event) => canvas.setPointerCapture(event.pointerId);
  canvas.onpointermove = (event) => {
    if (!canvas.hasPointerCapture(event.pointerId)) return;
    player.orbit(-event.movementX * RADIANS_PER_PIXEL, -event.movementY * RADIANS_PER_PIXEL, 1);
  };
  canvas.onwheel = (event) => {
    event.preventDefault();
    player.orbit(0, 0, Math.exp(event.deltaY * ZOOM_PER_PIXEL));
  };
}

/** @param {Player} player */
async function animate(player) {
  let before = await new Promise(requestAnimationFrame);
  for (;;) {
    const now = await new Promise(requestAnimationFrame);
    const seconds = paused.checked ? 0 : (now - before) / 1000;
    before = now;
    player.frame(seconds, canvas.clientWidth * devicePixelRatio, canvas.clientHeight * devicePixelRatio);
    const particles = player.particles().toLocaleString("en");
    status.textContent = `${player.backend()} · ${player.time().toFixed(1)} s · ${particles} particles`;
  }
}

try {
  await init();
  const player = await Player.create(canvas, !query.has("webgl"));
  connectEditor(player);
  connectCamera(player);
  await animate(player);
} catch (error) {
  status.textContent = "Stopped";
  problems.textContent = `flak cannot go on: ${error.message}`;
  throw error;
}
