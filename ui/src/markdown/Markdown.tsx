import { createContext, memo, use } from "react";
import { PinMark } from "../citations/PinMark";
import type { Pin } from "../citations/pins";
import type { Block, Parsed } from "./parse";
import { render } from "./render";
import "./prose.css";

const Pins = createContext<readonly Pin[]>([]);

/** `pins` has one entry for each marker of the text, in order. */
export function Markdown({ parsed, pins }: { parsed: Parsed; pins: readonly Pin[] }) {
  let seen = 0;
  const blocks = parsed.blocks.map((block) => {
    const firstPin = seen;
    seen += block.markers.length;
    return <BlockView key={block.start} block={block} firstPin={firstPin} />;
  });
  return (
    <div className="prose">
      <Pins value={pins}>{blocks}</Pins>
    </div>
  );
}

const BlockView = memo(({ block, firstPin }: { block: Block; firstPin: number }) =>
  render(block.node, (index) => <PinAt index={firstPin + index} />),
);

function PinAt({ index }: { index: number }) {
  const pin = use(Pins)[index];
  return pin && <PinMark pin={pin} />;
}
