const scenes = document.querySelectorAll(".scene");
const [turn, back, on, count, marked] = ["turn", "back", "on", "count", "marked"].map((id) => document.getElementById(id));

function show(wanted) {
  turn.value = wanted;
  const now = turn.valueAsNumber;
  scenes.forEach((scene, index) => (scene.hidden = index + 1 !== now));
  turn.setAttribute("aria-valuetext", scenes[now - 1].getAttribute("aria-label"));
  count.value = `${now}/${scenes.length}`;
  back.disabled = now === 1;
  on.disabled = now === scenes.length;
}

turn.oninput = () => show(turn.valueAsNumber);
back.onclick = () => show(turn.valueAsNumber - 1);
on.onclick = () => show(turn.valueAsNumber + 1);
marked.onchange = () => document.body.classList.toggle("unmarked", !marked.checked);
document.onkeydown = (event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (step && event.target !== turn && !event.altKey) show(turn.valueAsNumber + step);
};
document.body.classList.add("sliding");
document.querySelector("nav").hidden = false;
show(1);
