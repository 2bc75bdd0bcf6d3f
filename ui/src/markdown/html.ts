import type { Break, Image, Text } from "mdast";

/** HTML in an answer is shown as the text it is, except for line breaks and images. */
export function readHtml(html: string): Array<Text | Break | Image> {
  return html.split(/(<br\s*\/?>|<img\s[^<>]*>)/i).map((value, place) => {
    if (place % 2 === 0) return { type: "text", value };
    if (/^<br/i.test(value)) return { type: "break" };
    return { type: "image", url: attribute(value, "src"), alt: attribute(value, "alt") };
  });
}

function attribute(tag: string, name: string): string {
  const pattern = new RegExp(String.raw`\s${name}\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))`, "i");
  const [, double, single, bare] = pattern.exec(tag) ?? [];
  return (double ?? single ?? bare ?? "").replaceAll("&amp;", "&");
}
