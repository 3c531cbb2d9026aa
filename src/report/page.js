const SCENE_MS = 3000;
const scenes = document.querySelectorAll(".scene");
const [slider, play, back, on, jump, count, marked] = ["scene", "play", "back", "on", "jump", "count", "marked"].map((id) => document.getElementById(id));
const nav = document.querySelector("nav");
let timer = 0;

function show(wanted, isPlaying = false) {
  slider.value = wanted;
  const now = slider.valueAsNumber;
  scenes.forEach((scene, index) => (scene.hidden = index + 1 !== now));
  // A reader who has scrolled down would not see the picture change.
  if (scenes[now - 1].getBoundingClientRect().top < nav.offsetHeight) scrollBy(0, scenes[now - 1].getBoundingClientRect().top - nav.offsetHeight);
  slider.setAttribute("aria-valuetext", scenes[now - 1].getAttribute("aria-label"));
  jump.selectedIndex = [...jump.options].filter((option) => Number(option.value) <= now).length - 1;
  count.value = `${now}/${scenes.length}`;
  back.disabled = now === 1;
  on.disabled = now === scenes.length;
  clearTimeout(timer);
  timer = isPlaying && !on.disabled ? setTimeout(show, SCENE_MS, now + 1, true) : 0;
  play.textContent = timer ? "Pause" : "Play";
}

slider.oninput = () => show(slider.valueAsNumber);
play.onclick = () => show(on.disabled ? 1 : slider.valueAsNumber, !timer);
back.onclick = () => show(slider.valueAsNumber - 1);
on.onclick = () => show(slider.valueAsNumber + 1);
jump.onchange = () => show(jump.value);
marked.onchange = () => document.body.classList.toggle("unmarked", !marked.checked);
document.onkeydown = (event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (step && event.target !== slider && event.target !== jump && !event.altKey) show(slider.valueAsNumber + step);
};
nav.hidden = false;
show(1);
