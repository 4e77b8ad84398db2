// Reads where and when a photo was taken. JPEG, HEIC, PNG and WebP wrap the same TIFF block.

const BEFORE_TIFF = /(?:Exif\0\0|eXIf|EXIF[^]{4}|\0\0\0\0)(?=II\*\0|MM\0\*)/;
const TAGS = { exif: 0x8769, gps: 0x8825, taken: 0x9003, latitude: 2, longitude: 4, error: 0x1f };

export function readExif(buffer) {
  const text = new TextDecoder("latin1").decode(buffer);
  const marker = BEFORE_TIFF.exec(text);
  if (!marker) return {};
  const start = marker.index + marker[0].length;
  const view = new DataView(buffer, start);
  const isLittle = text[start] === "I";
  const [short, long] = [(at) => view.getUint16(at, isLittle), (at) => view.getUint32(at, isLittle)];
  const fraction = (at) => long(at) / long(at + 4);

  // Gives, for each tag in the directory that `pointer` leads to, the position of its value.
  function directory(pointer) {
    if (!pointer) return {};
    const at = long(pointer);
    const entries = Array.from({ length: short(at) }, (_, index) => at + 2 + 12 * index);
    return Object.fromEntries(entries.map((entry) => [short(entry), entry + 8]));
  }

  function degrees(gps, tag) {
    if (!gps[tag] || !gps[tag - 1]) return NaN;
    const at = long(gps[tag]);
    const sign = "SW".includes(text[start + gps[tag - 1]]) ? -1 : 1;
    return sign * (fraction(at) + fraction(at + 8) / 60 + fraction(at + 16) / 3600);
  }

  const found = {};
  try {
    const root = directory(4);
    const taken = directory(root[TAGS.exif])[TAGS.taken];
    const day = taken ? text.substr(start + long(taken), 10).replaceAll(":", "-") : "";
    if (/^[12]\d{3}-\d\d-\d\d$/.test(day) && Date.parse(day)) found.day = day;
    const gps = directory(root[TAGS.gps]);
    const [lat, lng] = [degrees(gps, TAGS.latitude), degrees(gps, TAGS.longitude)];
    // A camera with no fix writes zeros.
    if (Math.abs(lat) <= 90 && Math.abs(lng) <= 180 && (lat || lng)) found.position = { lat, lng };
    if (gps[TAGS.error]) found.accuracy = fraction(long(gps[TAGS.error]));
  } catch (error) {
    // Damaged metadata points past the end of the file. The picture may still be sound.
    if (!(error instanceof RangeError)) throw error;
  }
  return found;
}
