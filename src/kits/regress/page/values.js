// A frame's true values. A canvas cannot give them: it has 8 bits, and it premultiplies, which ruins the colour at low
// alpha. So the page decodes its own PNG files.

// The samples of an RGBA PNG file that is not interlaced, top row first. https://www.w3.org/TR/png-3/
async function decodePng(url) {
  const text = atob(url.slice(url.indexOf(",") + 1)), file = new Uint8Array(text.length), view = new DataView(file.buffer);
  for (let at = 0; at < text.length; ++at) file[at] = text.charCodeAt(at);
  const width = view.getUint32(16), height = view.getUint32(20), bits = file[24], chunks = [];
  for (let at = 8; at < file.length; at += 12 + view.getUint32(at))
    if (text.startsWith("IDAT", at + 4)) chunks.push(file.subarray(at + 8, at + 8 + view.getUint32(at)));
  const inflated = new Response(new Blob(chunks).stream().pipeThrough(new DecompressionStream("deflate")));
  const filtered = new Uint8Array(await inflated.arrayBuffer());

  const pixelBytes = bits / 2, rowBytes = width * pixelBytes, bytes = new Uint8Array(rowBytes * height);
  for (let y = 0; y < height; ++y) {
    const from = y * (rowBytes + 1) + 1, filter = filtered[from - 1];
    for (let x = 0, at = y * rowBytes; x < rowBytes; ++x, ++at) {
      const left = x < pixelBytes ? 0 : bytes[at - pixelBytes], up = y === 0 ? 0 : bytes[at - rowBytes];
      const corner = x < pixelBytes || y === 0 ? 0 : bytes[at - rowBytes - pixelBytes];
      bytes[at] = filtered[from + x] + predict(filter, left, up, corner);
    }
  }
  return {width, height, bits, bytes};
}

function predict(filter, left, up, corner) {
  if (filter < 4) return filter === 0 ? 0 : filter === 1 ? left : filter === 2 ? up : (left + up) >> 1;
  const guess = left + up - corner;
  return [left, up, corner].reduce((best, each) => Math.abs(each - guess) < Math.abs(best - guess) ? each : best);
}

// Gives {width, height, white, at}. `at(x, y)` counts from the bottom left, and gives RGBA in which `white` is white.
// `key` is "expected" or "actual".
async function frameValues(entry, key) {
  const {width, height: rows, bits, bytes} = await decodePng(entry[entry.hdr ? key + "Floats" : key]);
  const height = entry.hdr ? rows / 4 : rows, float = new DataView(new ArrayBuffer(4));
  function sample(index) {
    if (!entry.hdr) return bits === 8 ? bytes[index] : 256 * bytes[2 * index] + bytes[2 * index + 1];
    for (let plane = 0; plane < 4; ++plane) float.setUint8(plane, bytes[plane * 4 * width * height + index]);
    return float.getFloat32(0);
  }
  return {width, height, white: entry.hdr ? 1 : 2 ** bits - 1,
          at: (x, y) => [0, 1, 2, 3].map(channel => sample(4 * ((height - 1 - y) * width + x) + channel))};
}

// The fewest digits that tell a 32-bit float from every other.
function floatText(value) {
  let digits = 1;
  while (digits < 9 && Math.fround(value.toPrecision(digits)) !== value) ++digits;
  return String(Number(value.toPrecision(digits)));
}
