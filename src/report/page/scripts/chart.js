// A line chart over the run's time, which a pointer or the arrow keys can read.

const CHART = {
  height: 190,
  left: 46,
  right: 24,
  top: 10,
  bottom: 24,
  keySteps: 50
};

// 1, 2 or 5 times a power of ten.
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return [1, 2, 5, 10].find(factor => factor * power >= least) * power;
}

function ticks(most, step) {
  return Array.from({length: Math.floor(most / step + 1e-9) + 1}, (_, index) => index * step);
}

function valueAt(series, seconds) {
  return series.points.findLast(([time]) => time <= seconds)?.[1] ?? 0;
}

function seriesShapes(series, x, y, end) {
  const moves = series.points.map(
    ([time, value]) => series.steps ? `H${x(time)}V${y(value)}` : `L${x(time)} ${y(value)}`);
  const line = `M${x(0)} ${y(0)}${moves.join("")}H${x(end)}`;
  return svg(
    `g.${series.tone}`, svg("path.area", {d: `${line}V${y(0)}Z`}), svg("path.curve", {d: line}));
}

// A series has a `label`, a `tone`, `points` as [seconds, value], and `steps` if it moves by jumps.
function chart(allSeries, format, ceiling) {
  const shown = allSeries.filter(series => series.points.length);
  const points = shown.flatMap(series => series.points);
  const end = Math.max(run.totals.seconds, largest(points, ([time]) => time), 1e-3);
  const most = ceiling ?? Math.max(largest(points, ([, value]) => value), 4);
  const step = ceiling ? ceiling / 4 : roundStep(most / 4);
  const top = Math.ceil(most / step) * step;

  const readout = html("div.readout", {"aria-live": "polite"});
  const cursor = svg("line.cursor", {y1: CHART.top, y2: CHART.height - CHART.bottom});
  const plot =
    html("div.plot", {tabindex: 0, role: "img", "aria-label": "Chart; the arrow keys read it"});
  const span = () => plot.clientWidth - CHART.left - CHART.right;
  let now = end;

  function read(seconds) {
    now = clamp(seconds, 0, end);
    const x = CHART.left + span() * now / end;
    extend(cursor, {x1: x, x2: x, visibility: now < end ? "visible" : "hidden"});
    const entry = series => [series.tone, [series.label, html("b", format(valueAt(series, now)))]];
    fill(readout, legend(...shown.map(entry)), html("span.faint", `at ${formatSeconds(now)}`));
  }

  function draw() {
    const width = span(), height = CHART.height - CHART.top - CHART.bottom;
    const x = time => (CHART.left + width * time / end).toFixed(1);
    const y = value => (CHART.top + height * (1 - value / top)).toFixed(1);
    const level = value =>
      [svg("line.grid", {x1: x(0), x2: x(end), y1: y(value), y2: y(value)}),
       svg("text.end", {x: CHART.left - 8, y: y(value), dy: 4}, format(value))];
    const moment = time =>
      svg("text.middle", {x: x(time), y: CHART.height - 5}, formatSeconds(time));
    fill(
      plot, svg(
              "svg", {height: CHART.height}, ticks(top, step).map(level),
              ticks(end, roundStep(end * 70 / Math.max(width, 70))).map(moment),
              shown.map(series => seriesShapes(series, x, y, end)), cursor));
    read(now);
  }

  drawings.push(draw);
  const timeAt = event =>
    end * (event.clientX - plot.getBoundingClientRect().left - CHART.left) / span();
  extend(plot, {
    onpointermove: event => read(timeAt(event)),
    onpointerleave: () => read(end),
    onkeydown: onKeys({
      ArrowLeft: () => read(now - end / CHART.keySteps),
      ArrowRight: () => read(now + end / CHART.keySteps),
      Home: () => read(0),
      End: () => read(end),
    })
  });
  return html("div.chart", readout, plot);
}
