// Both frames around one pixel, and their values there. Coordinates count from the bottom left, as masks do.

const zoomReach = 7, zoomSide = 2 * zoomReach + 1, zoomCell = 14;
const clamp = (value, least, most) => Math.max(least, Math.min(most, value));
const toSrgb = linear => linear <= 0.0031308 ? 12.92 * linear : 1.055 * linear ** (1 / 2.4) - 0.055;

// The frame's pixels that the zoom shows, each with its place in the zoom.
function pixelsAround(frame, x, y) {
  const pixels = [];
  for (let row = 0; row < zoomSide; ++row)
    for (let column = 0; column < zoomSide; ++column) {
      const across = x - zoomReach + column, up = y + zoomReach - row;
      if (across >= 0 && up >= 0 && across < frame.width && up < frame.height) pixels.push({column, row, rgba: frame.at(across, up)});
    }
  return pixels;
}

// `level` turns a value into sRGB from 0 to 1. NaN is magenta.
function paintZoom(canvas, pixels, white, level) {
  const pen = canvas.getContext("2d");
  pen.clearRect(0, 0, canvas.width, canvas.height);
  for (const {column, row, rgba} of pixels) {
    const [red, green, blue] = rgba.map(value => Math.round(255 * clamp(level(value / white), 0, 1)));
    pen.fillStyle = rgba.some(Number.isNaN) ? "#f0f" : `rgba(${red}, ${green}, ${blue}, ${clamp(rgba[3] / white, 0, 1)})`;
    pen.fillRect(column * zoomCell, row * zoomCell, zoomCell, zoomCell);
  }
  for (const [colour, gap] of [["#000", 1.5], ["#fff", 0.5]]) {
    pen.strokeStyle = colour;
    pen.strokeRect(zoomReach * zoomCell - gap, zoomReach * zoomCell - gap, zoomCell + 2 * gap, zoomCell + 2 * gap);
  }
}

// Two lines, with their columns in line.
function valueLines(frames, x, y) {
  const texts = frames.map(frame => frame.at(x, y).map(floatText));
  const widths = texts[0].map((text, channel) => Math.max(3, text.length, texts[1][channel].length) + 1);
  return ["expected", "actual"].map((label, index) =>
      label.padEnd(8) + texts[index].map((text, channel) => text.padStart(widths[channel])).join("") +
      (frames[index].white > 255 ? ` of ${frames[index].white}` : ""));
}

// Calls `point` with a picture and an event: wherever a mouse or a pen goes, and where a finger taps but not where it
// scrolls.
function followPointer(pictures, point) {
  let pressed;
  const onPicture = event => event.target.matches("img") && point(event.target, event);
  pictures.onpointermove = event => void (event.pointerType !== "touch" && onPicture(event));
  pictures.onpointerdown = event => void (pressed = event);
  pictures.onpointerup = event => {
    if (pressed && Math.hypot(event.clientX - pressed.clientX, event.clientY - pressed.clientY) < 10) onPicture(event);
  };
}

// `pictures` holds the case's pictures, on each of which the zoom marks its place.
function zoom(entry, pictures) {
  if (entry.hdr && !entry.actualFloats) return figure("zoom", "This frame's floats are too many for the page, so it has no zoom.");
  const canvases = [0, 1].map(() => make("canvas", {width: zoomSide * zoomCell, height: zoomSide * zoomCell}));
  const readout = make("p", {className: "readout", ariaLive: "polite"}), toWorst = make("button", {}, "Worst pixel");
  const caption = make("figcaption", {}, "Zoom: point, tap or arrow keys", toWorst);
  const panel = make("figure", {className: "zoom", tabIndex: 0}, caption, make("div", {className: "row"}, ...canvases), readout);
  const marks = [...pictures.querySelectorAll(".frame")].map(frame => frame.appendChild(make("span", {className: "mark", hidden: true})));
  let place = entry.comparison.worst;
  let decoding; // Decoded frames are large, so they are kept only while the card is near the screen.

  async function show() {
    const frames = await (decoding ??= Promise.all(["expected", "actual"].map(key => frameValues(entry, key))));
    const {width, height} = frames[0];
    const [x, y] = place = [clamp(place[0], 0, width - 1), clamp(place[1], 0, height - 1)];
    // An HDR pixel beyond white dims the zoom until it shows.
    const brightest = Math.max(1, ...frames.flatMap(frame => frame.at(x, y).slice(0, 3)).filter(Number.isFinite));
    const stops = entry.hdr ? Math.ceil(Math.log2(brightest)) : 0;
    const level = entry.hdr ? value => toSrgb(value / 2 ** stops) : value => value;
    frames.forEach((frame, index) => paintZoom(canvases[index], pixelsAround(frame, x, y), frame.white, level));
    readout.textContent = [`pixel (${x}, ${y})` + (entry.hdr ? ", linear" : "") + (stops ? `, shown ${2 ** stops} times darker` : ""),
                           ...valueLines(frames, x, y)].join("\n");
    for (const mark of marks) {
      mark.hidden = false;
      Object.assign(mark.style, {left: 100 * (x + 0.5) / width + "%", bottom: 100 * (y + 0.5) / height + "%",
                                 width: `calc(${100 / width}% + 4px)`, height: `calc(${100 / height}% + 4px)`});
    }
  }
  function moveTo(x, y) {
    place = [x, y];
    show();
  }

  followPointer(pictures, (target, event) => {
    const box = target.getBoundingClientRect();
    moveTo(Math.floor((event.clientX - box.left) / box.width * target.naturalWidth),
           target.naturalHeight - 1 - Math.floor((event.clientY - box.top) / box.height * target.naturalHeight));
    if (event.type === "pointerup") panel.focus({preventScroll: true});
  });
  toWorst.onclick = () => moveTo(...entry.comparison.worst);
  panel.onkeydown = event => {
    const step = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1]}[event.key];
    if (event.altKey || event.ctrlKey || event.metaKey || !(step || event.key === "Home")) return;
    event.preventDefault();
    const stride = event.shiftKey ? 10 : 1;
    if (step) moveTo(place[0] + stride * step[0], place[1] + stride * step[1]);
    else toWorst.click();
  };
  new IntersectionObserver(changes => changes.at(-1).isIntersecting ? show() : decoding = undefined, {rootMargin: "300% 0px"})
      .observe(pictures);
  return panel;
}
