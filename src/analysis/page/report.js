// Draws the page from the three data elements that page.c writes. Text only ever enters it as text nodes.
"use strict";

const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId("report").textContent);
const view = JSON.parse(byId("view").textContent);
const columns = Math.ceil(report.width / view.step);
const rows = Math.ceil(report.height / view.step);
const unit = report.unit.replace("m2", "m²");
const { gouraud } = report;
const isModel = "unshadowed" in report; // realtime or a plug-in, and not the port
const others = [report.emissive_shapes, report.seen_directly].filter((row) => row && (row.mean || !isModel));
const lights = report.lights ? [...report.lights, ...others] : [];

const METRICS = ["rmse", "max_abs", "bias", "rel_mse", "flip"];
const PARTS = ["inputs", "arithmetic", "visibility"]; // of the total
const CAUSES = {
  inputs: ["Inputs", "the scene, rounded to fixed point"],
  arithmetic: ["Arithmetic", "the same hits and shadows, lit in fixed point"],
  visibility: ["Visibility", "samples whose hit or shadow flipped"],
  total: ["Together", "test against reference"],
  rgb555: ["RGB555", "then the test's codes, cut to five bits"],
};
const GOURAUD_CAUSES = {
  interpolation: ["Interpolation", "exact light, but only at the corners"],
  rounding: ["Rounding", "the reference's tables and pixels, in five bits"],
  arithmetic: ["Arithmetic", "the back end's tables, with the same shadows"],
  visibility: ["Visibility", "corners whose shadow flipped"],
  model: ["Model", "the back end's light, under the reference's shadows"],
  shadows: ["Shadows", "those that it lacks, or casts otherwise"],
  total: ["Together", "test against light at every pixel"],
};
const MODEL_PARTS = {
  unshadowed: ["Unshadowed", "the model alone: shadows off on both sides"],
  shadows: ["Shadows", "those that it lacks, or casts otherwise"],
  shadowed: ["Shadowed", "test against the reference with its shadows"],
};

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const count = (value) => value.toLocaleString("en");
const counted = (value, noun) => `${count(value)} ${noun}${value === 1 ? "" : "s"}`;
const decibels = (value) => (value === null ? "equal" : `${value.toFixed(1)} dB`);
const percent = (share) => `${Math.floor(share * 1e5) / 1e3}%`; // rounded down, so that 100% means all
const greatest = (items, size) => items.reduce((best, item) => (size(item) > size(best) ? item : best));

function number(value, digits = 3) {
  if (value === null) return "none";
  const size = Math.abs(value);
  return size > 0 && size < 1e-3 ? value.toExponential(digits - 1) : String(Number(value.toPrecision(digits)));
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// The first cell of each row is its heading. A cell is a text, a node or a list of them.
function fillTable(id, headings, body) {
  const cell = (tag, contents) => element(tag, { className: contents === "0" ? "zero" : "" }, ...[contents].flat());
  const lines = element("tbody");
  for (const cells of body) lines.append(element("tr", {}, ...cells.map((each, i) => cell(i ? "td" : "th", each))));
  byId(id).replaceChildren(element("thead", {}, element("tr", {}, ...headings.map((each) => cell("th", each)))), lines);
}

function withMeter(value, most) {
  const width = most ? 10 * Math.round((10 * value) / most) : 0;
  return [number(value), element("span", { className: "meter", style: `width: ${width}%` })];
}

const flagged = (text, isBad) => (isBad ? element("span", { className: "bad" }, text) : text);

const strong = (text) => element("strong", {}, element("bdi", {}, text));

// A sentence, and two headline figures.
function summarizeTraced() {
  const cause = greatest(PARTS, (key) => report.causes[key].rmse);
  const light = greatest(lights, (each) => each.causes[cause].rmse);
  const blame = ["Before RGB555 the greatest cause is ", strong(cause), ", most of all in ", strong(light.name), "."];
  return [
    report.causes[cause].rmse === 0 ? ["Before RGB555 the two renders are equal."] : blame,
    ["PSNR after RGB555", decibels(report.png_rgb555.psnr)],
    ["Flipped pixels", count(report.flipped_pixels)],
  ];
}

const realError = (size) => (size.within_noise ? 0 : size.rmse);

// An error too small for 32-bit floats to vouch for is not blamed on anything.
function summarizeModel() {
  const part = greatest(["unshadowed", "shadows"], (key) => realError(report[key]));
  const figure = (size) => (size.within_noise ? "within noise" : number(size.rmse));
  const unitName = gouraud ? ", in steps" : " rmse";
  const blame = () => [
    ...["The greater part of the error is from ", strong(part === "shadows" ? "shadows" : "the model")],
    ...[", most of all in ", strong(greatest(lights, (each) => realError(each[part])).name), "."],
  ];
  const isWrong = realError(report[part]) > 0 && !(report[part].relative !== null && report[part].relative < 1e-5);
  return [
    isWrong && lights.length ? blame() : ["No error stands out from noise and rounding."],
    [`Shadowed${unitName}`, figure(report.shadowed)],
    [`Unshadowed${unitName}`, figure(report.unshadowed)],
    [gouraud ? "Noise, in steps" : "Reference's noise", number(report.noise, 2)],
  ];
}

function summarizeGouraud() {
  const { causes, corners } = gouraud;
  const cause = greatest(Object.keys(causes).slice(0, -1), (key) => causes[key].rmse);
  return [
    [
      ...["Against light at every pixel, the greatest cause of error is ", strong(cause), ". The tables are within "],
      ...[strong(`${Math.ceil(100 * corners.max_steps) / 100} steps`), " of exact"],
      corners.flipped ? `, but for ${counted(corners.flipped, "corner")} whose shadow flipped.` : ".",
    ],
    ["Interpolation, in steps", number(causes.interpolation.rmse)],
    ["Corners that differ", `${count(corners.differing)} of ${count(corners.count)}`],
  ];
}

function showHeader() {
  document.title = `${report.scene}: ${report.backend} against the reference`;
  byId("scene").textContent = report.scene;
  const isMasked = report.compared + report.not_finite < report.width * report.height;
  byId("setting").textContent = [
    `${report.backend} against the reference`,
    "direct light",
    `${report.width} × ${report.height}`,
    gouraud ? `gouraud, ${counted(gouraud.cuts[0].polygons, "polygon")}` : counted(report.samples, "sample"),
    `white ${number(report.white, 6)} ${unit}`,
    ...(isMasked ? [`metrics from the ${counted(report.compared, "pixel")} in the mask`] : []),
    ...(report.test_scale === 1 ? [] : [`test × ${number(report.test_scale, 6)} in the metrics and pictures`]),
  ].join(" · ");

  const [summary, ...figures] = (isModel ? summarizeModel : gouraud ? summarizeGouraud : summarizeTraced)();
  byId("summary").append(...summary);

  Object.assign(byId("verdict"), {
    hidden: report.passed && Object.keys(report.limits).length === 0,
    className: report.passed ? "" : "bad",
    textContent: report.passed ? "within limits" : "failed",
  });
  byId("failures").append(...report.failures.map((text) => element("li", {}, text)));

  const overflows = Object.values(report.overflows).reduce((sum, value) => sum + value, 0);
  for (const [name, value] of [
    ["PSNR of the PNGs", decibels(report.png.psnr)],
    ...(isModel ? [] : [["Within one code", percent(report.png.within_one_code)]]),
    ["Mean FLIP", number(report.flip)],
    ...figures,
    ["Overflows", flagged(count(overflows), overflows > 0)],
  ]) {
    byId("headline").append(element("div", {}, element("dt", {}, name), element("dd", {}, value)));
  }
}

const inNoise = () => element("span", { className: "zero" }, "within noise");

// The parts come first, and then their total.
function showCauses(names, sizes, total = "total") {
  const keys = Object.keys(names).filter((key) => key in sizes);
  const parts = keys.slice(0, keys.indexOf(total));
  const most = Math.max(...parts.map((key) => sizes[key].rmse));
  const causes = keys.map((key) => {
    const [[name, meaning], size] = [names[key], sizes[key]];
    const rmse = size.within_noise ? inNoise() : parts.includes(key) ? withMeter(size.rmse, most) : number(size.rmse);
    return [[name, element("small", {}, meaning)], rmse, number(size.max_abs), number(size.bias)];
  });
  fillTable("causes", ["Cause", "rmse", "max_abs", "bias"], causes);
}

function showTraced() {
  showCauses(CAUSES, report.causes);
  byId("flips").textContent =
    `A hit flipped in ${counted(report.flipped_hit_pixels, "pixel")}, ` +
    `and a shadow in ${count(report.flipped_shadow_pixels)}.`;
  byId("lights-note").textContent =
    "Each light's mean and the rmse of its errors, as shares of white. Sort by any heading.";
  const sizes = { "Mean light": { read: (light) => light.mean } };
  for (const key of [...PARTS, "total"]) sizes[CAUSES[key][0]] = { read: (light) => light.causes[key].rmse };
  sizes["Flipped pixels"] = { read: (light) => light.flipped_pixels, show: (light) => count(light.flipped_pixels) };
  showLights(sizes, "Together");
}

function showModel() {
  if (!gouraud) {
    showCauses(MODEL_PARTS, report, "shadowed");
    const samples = `${count(Math.round(report.reference_samples))} samples of each light for a pixel`;
    byId("noise").textContent =
      "As shares of white. " +
      (report.noise
        ? `With ${samples}, the reference has a noise of ${number(report.noise, 2)}. ` +
          "Noise is taken out of these rmse and the lights', but is in the heat map and all other figures."
        : "The reference has no noise.");
  }
  byId("lights-note").textContent =
    `Each light's mean and the rmse of its errors, ${gouraud ? "in steps at the corners" : "as shares of white"}. ` +
    "A percentage is of the light's own rms in the reference. Sort by any heading.";
  const sizes = { "Mean light": { read: (light) => light.mean } };
  for (const key of ["shadowed", "unshadowed", "shadows"]) {
    const show = (light) => (light[key].within_noise ? inNoise() : null);
    const share = (light) => (light[key].relative === null ? "none" : `${number(100 * light[key].relative)}%`);
    sizes[MODEL_PARTS[key][0]] = { read: (light) => realError(light[key]), show };
    if (key === "shadows") continue;
    const read = (light) => (light[key].within_noise ? 0 : light[key].relative);
    sizes[`${MODEL_PARTS[key][0]}, %`] = { read, show: (light) => show(light) ?? share(light) };
  }
  sizes.Noise = { read: (light) => light.shadowed.noise };
  showLights(sizes, "Shadowed");
  const metrics = report.without_shadows;
  fillTable("unshadowed-metrics", ["Of value / white", ""], [
    ...METRICS.map((key) => [key, number(metrics[key], 4)]),
    ["psnr", decibels(metrics.psnr)],
  ]);
}

function showGouraud() {
  showCauses(GOURAUD_CAUSES, gouraud.causes);
  const noise = gouraud.noise ? `, whose own noise of ${number(gouraud.noise, 2)} counts as interpolation` : "";
  byId("probes").textContent = `They are taken over ${counted(gouraud.pixels, "pixel")}${noise}.`;
  const cuts = gouraud.cuts.map(({ polygons, longest_edge, interpolation }, i) => [
    ["As it is", "Edges halved", "Edges quartered"][i],
    count(polygons),
    number(longest_edge),
    withMeter(interpolation.rmse, Math.max(...gouraud.cuts.map((cut) => cut.interpolation.rmse))),
    number(interpolation.max_abs),
  ]);
  fillTable("cuts", ["Level", "Polygons", "Longest edge", "rmse", "max_abs"], cuts);
  const coarsest = gouraud.coarsest.map(({ polygon, shape, center, longest_edge, share }) => [
    `${polygon}, in shape ${shape}`,
    center.map((value) => number(value, 4)).join(", "),
    number(longest_edge),
    `${number(100 * share, 2)}%`,
  ]);
  fillTable("coarsest", ["Polygon", "Centre", "Longest edge", "Share"], coarsest);
}

function showTables() {
  const metrics = METRICS.map((key) => {
    const limit = key in report.limits ? ` (limit ${report.limits[key]})` : "";
    return [key, flagged(number(report[key], 4) + limit, Math.abs(report[key]) > report.limits[key])];
  });
  fillTable("metrics", ["Of value / white", ""], [
    ...metrics,
    ["psnr", decibels(report.psnr)],
    ["Best-fit scale", number(report.best_fit_scale, 6)],
    ["Reference over white", percent(report.clipped.reference)],
    ["Test over white", percent(report.clipped.test)],
    ["Pixels per degree", number(report.ppd)],
  ]);
  const overflows = Object.entries(report.overflows).map(([name, value]) => [name, flagged(count(value), value > 0)]);
  fillTable("overflows", ["Operation", isModel ? "Results that did not fit" : "Saturated results"], overflows);
  fillTable("frame", ["How the back end holds the scene", ""], [
    ["Origin (m)", report.origin.map((value) => number(value, 9)).join(", ")],
    ["Units per metre", number(report.units_per_metre, 6)],
    ["Units of light per lux", number(report.exposure, 6)],
  ]);
}

// Each column reads a number from a light, and may have its own way to show some of them.
function showLights(sizes, sortedBy) {
  const size = sizes[sortedBy].read;
  const most = lights.reduce((best, light) => Math.max(best, size(light)), 0);
  const wanted = byId("light-filter").value.toLowerCase();
  const shown = lights.filter((light) => light.name.toLowerCase().includes(wanted)).sort((a, b) => size(b) - size(a));

  const sortBy = (name) => showLights(sizes, name).focus();
  const buttons = Object.keys(sizes).map((name) => element("button", { onclick: () => sortBy(name) }, name));
  const cells = (light) =>
    Object.entries(sizes).map(([name, { read, show }]) => {
      return show?.(light) ?? (name === sortedBy ? withMeter(read(light), most) : number(read(light)));
    });
  fillTable("lights", ["Light", ...buttons], shown.map((light) => [light.name, ...cells(light)]));
  byId("light-filter").oninput = () => showLights(sizes, sortedBy);
  const chosen = buttons[Object.keys(sizes).indexOf(sortedBy)];
  chosen.parentNode.setAttribute("aria-sort", "descending");
  return chosen;
}

function showHistogram() {
  const { counts, equal, firstPower, binsPerDecade } = view.histogram;
  const draw = (parent, tag, attributes, text = "") => {
    const shape = parent.appendChild(document.createElementNS(parent.namespaceURI, tag));
    for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
    shape.textContent = text;
    return shape;
  };
  const chart = byId("histogram");
  const [left, right, top, bottom] = [56, 508, 10, 226];
  const decades = Math.ceil(Math.log10(Math.max(equal, ...counts, 10)));
  const rise = (pixels) => (pixels ? ((Math.log10(pixels) + 0.3) / (decades + 0.3)) * (bottom - top) : 0);
  const width = (right - left) / (counts.length + 3);
  for (let power = 0; power <= decades; power++) {
    const y = bottom - rise(10 ** power);
    draw(chart, "line", { x1: left, x2: right, y1: y, y2: y });
    draw(chart, "text", { class: "count", x: left - 6, y: y + 4 }, power < 6 ? count(10 ** power) : `1e${power}`);
  }
  draw(chart, "line", { x1: left, x2: right, y1: bottom, y2: bottom });
  const drawBar = (place, pixels, range, kind) => {
    const height = rise(pixels);
    const box = { class: kind, x: left + place * width, y: bottom - height, width: width - 1, height };
    draw(draw(chart, "rect", box), "title", {}, `${range}: ${counted(pixels, "pixel")}`);
  };
  const edge = (bin) => 10 ** (firstPower + bin / binsPerDecade);
  drawBar(0, equal, "equal", "equal");
  draw(chart, "text", { x: left + width / 2, y: bottom + 16 }, "0");
  counts.forEach((pixels, bin) => {
    const end = bin + 1 < counts.length ? number(edge(bin + 1), 2) : "any size";
    drawBar(bin + 3, pixels, `${bin ? number(edge(bin), 2) : "over 0"} to ${end}`, "");
    if (bin % binsPerDecade) return;
    draw(chart, "text", { x: left + (bin + 3) * width, y: bottom + 16 }, number(edge(bin), 1));
  });
}

function showLegend() {
  byId("heat-title").textContent = view.heatIsFlip ? "FLIP error" : "Error, as a share of white";
  const ramp = view.heatColors.slice(1, -1).map((codes) => `rgb(${codes})`);
  byId("ramp").style.background = `linear-gradient(to right, ${ramp})`;
  for (const along of [0, 0.25, 0.5, 0.75, 1]) {
    const share = view.heatDecades && along ? 10 ** ((along - 1) * view.heatDecades) : along;
    byId("ticks").append(element("span", {}, number(share * view.heatTop, view.heatDecades ? 1 : 2)));
  }
  if (view.step > 1) {
    byId("reduction").textContent =
      `Each ${view.step} × ${view.step} block is shown by its worst pixel. The EXR files hold them all.`;
  }
}

function showCommand() {
  byId("command").textContent = report.command;
  byId("version").textContent = report.version;
  byId("copy").onclick = async () => {
    getSelection().selectAllChildren(byId("command"));
    await navigator.clipboard.writeText(report.command);
    byId("copy").textContent = "Copied";
  };
}

// Undoes pack_cells of page.c. Gives the cells with shadows, and then any without.
async function unpackCells() {
  const text = atob(byId("cells").textContent);
  const packed = new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  const planes = new Uint8Array(await new Response(stream).arrayBuffer());
  const starts = isModel ? [0, columns * rows] : [0];
  const size = starts.length * columns * rows;
  const word = (index, cell) => {
    const at = 4 * index * size + cell;
    return planes[at] | (planes[at + size] << 8) | (planes[at + 2 * size] << 16) | (planes[at + 3 * size] << 24);
  };
  const unfold = (bits) => (bits >>> 1) ^ -(bits & 1);
  const [reference, test] = [new Uint32Array(3 * size), new Uint32Array(3 * size)];
  for (let cell = 0, i = 0; cell < size; cell++) {
    for (let channel = 0; channel < 3; channel++, i++) {
      reference[i] = (cell ? reference[i - 3] : 0) + unfold(word(channel, cell));
      test[i] = reference[i] + unfold(word(3 + channel, cell));
    }
  }
  return starts.map((start) => ({
    reference: new Float32Array(reference.buffer).subarray(3 * start),
    test: new Float32Array(test.buffer).subarray(3 * start),
    heat: (cell) => word(6, start + cell),
    place: (cell) => word(7, start + cell),
  }));
}

// As lp_display_image makes a PNG's code.
function toCode(value) {
  const share = value > 0 ? value / report.white : 0;
  const shown = report.tone_map === "filmic" && share > 0.5 ? 1 - 0.25 / share : Math.min(share, 1);
  return Math.round(255 * (shown < 0.0031308 ? 12.92 * shown : 1.055 * shown ** (1 / 2.4) - 0.055));
}

const toTestCode = (value) => toCode(value) & (byId("rgb555").checked ? 0xf8 : 0xff);

function paint(id, codeOf) {
  const context = Object.assign(byId(id), { width: columns, height: rows }).getContext("2d");
  const image = context.createImageData(columns, rows);
  for (let i = 0; i < image.data.length; i++) image.data[i] = i % 4 === 3 ? 255 : codeOf(i >> 2, i % 4);
  context.putImageData(image, 0, 0);
}

function showPixel(cells, column, row) {
  const cell = row * columns + column;
  const x = column * view.step + (cells.place(cell) % view.step);
  const y = row * view.step + Math.floor(cells.place(cell) / view.step);
  const [reference, test] = [cells.reference, cells.test].map((side) => [...side.subarray(3 * cell, 3 * cell + 3)]);
  const errors = test.map((value, i) => value - reference[i]);
  const [referenceCodes, testCodes] = [reference.map(toCode), test.map(toTestCode)];
  const line = (name, values, digits, codes) => [
    name,
    ...values.map((value) => number(value, digits)),
    number(greatest(values, Math.abs) / report.white),
    codes.join(" "),
  ];
  const title = `Pixel ${x}, ${y}${cells.heat(cell) ? "" : " (masked)"}`;
  const channels = ["Red", "Green", "Blue"].map((name) => `${name} (${unit})`);
  fillTable("readout", [title, ...channels, "Greatest / white", "Codes"], [
    line("Reference", reference, 7, referenceCodes),
    line("Test", test, 7, testCodes),
    line("Test − reference", errors, 3, testCodes.map((code, i) => code - referenceCodes[i])),
  ]);
  for (const { style } of document.querySelectorAll(".stage")) {
    style.setProperty("--x", `${(100 * (column + 0.5)) / columns}%`);
    style.setProperty("--y", `${(100 * (row + 0.5)) / rows}%`);
  }
}

function moveWipe(share) {
  byId("wipe").value = share;
  byId("wipe-stage").style.setProperty("--wipe", `${byId("wipe").value}%`);
}

function showPictures(layers) {
  let [cells, column, row] = [layers[0], 0, 0];
  const moveCursor = (toColumn, toRow) => {
    [column, row] = [clamp(Math.floor(toColumn), 0, columns - 1), clamp(Math.floor(toRow), 0, rows - 1)];
    showPixel(cells, column, row);
  };
  byId("rgb555").onchange = byId("no-shadows").onchange = () => {
    cells = layers[Number(byId("no-shadows").checked)];
    paint("heat", (cell, channel) => view.heatColors[cells.heat(cell)][channel]);
    paint("reference", (cell, channel) => toCode(cells.reference[3 * cell + channel]));
    paint("test", (cell, channel) => toTestCode(cells.test[3 * cell + channel]));
    byId("test-tag").textContent = report.backend + (byId("rgb555").checked ? ", RGB555" : "");
    moveCursor(column, row);
  };
  byId("wipe").oninput = () => moveWipe(byId("wipe").value);
  byId("to-worst").onclick = () => moveCursor((report.worst?.x ?? 0) / view.step, (report.worst?.y ?? 0) / view.step);

  for (const stage of document.querySelectorAll(".stage")) {
    const keepPixelsSharp = () => stage.classList.toggle("magnified", stage.clientWidth * devicePixelRatio >= columns);
    new ResizeObserver(keepPixelsSharp).observe(stage);
    stage.onpointerdown = stage.onpointermove = (event) => {
      if (event.type === "pointerdown") stage.setPointerCapture(event.pointerId);
      const box = stage.getBoundingClientRect();
      const across = (event.clientX - box.left) / box.width;
      moveCursor(across * columns, ((event.clientY - box.top) / box.height) * rows);
      if (event.buttons & 1 && stage.id === "wipe-stage") moveWipe(100 * across);
    };
    stage.onkeydown = (event) => {
      const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
      if (!way) return;
      event.preventDefault();
      const stride = event.shiftKey ? 10 : 1;
      moveCursor(column + stride * way[0], row + stride * way[1]);
    };
  }
  for (const start of [byId("rgb555").onchange, byId("wipe").oninput, byId("to-worst").onclick]) start();
}

document.body.style.setProperty("--aspect", columns / rows);
showHeader();
showTables();
const kinds = { model: isModel, fixed: !isModel, gouraud, port: !isModel && !gouraud };
for (const part of document.querySelectorAll("[data-for]")) {
  part.hidden = !part.dataset.for.split(" ").some((kind) => kinds[kind]);
}
if (kinds.port) showTraced();
if (gouraud) showGouraud();
if (isModel) showModel();
showHistogram();
showLegend();
showCommand();
const ready = unpackCells().then(showPictures);
