import "./Markdown.css";
import { Lexer, type MarkedToken, type Token } from "marked";
import type { ComponentChildren } from "preact";
import { Icon } from "./Icon.js";
import { Listing } from "./Listing.js";

/** An example's fence is `yaml bad` or `yaml good`, followed by the options under which that holds. */
function Example({ fence, text }: { fence: string; text: string }) {
  const [, verdict, ...options] = fence.split(" ");
  return (
    <figure>
      {verdict && (
        <figcaption class="row">
          {verdict === "bad" ? <Icon name="cross" tone="error" /> : <Icon name="tick" tone="ok" />}
          {verdict === "bad" ? "Reported" : "Fine"}
          <span class="quiet">{options.join(", ").replaceAll("=", " ")}</span>
        </figcaption>
      )}
      <Listing>{text}</Listing>
    </figure>
  );
}

function node(token: MarkedToken): ComponentChildren {
  switch (token.type) {
    case "paragraph":
      return <p>{nodes(token.tokens)}</p>;
    case "code":
      return <Example fence={token.lang ?? ""} text={token.text} />;
    case "codespan":
      return <code>{token.text}</code>;
    case "list":
      return <ul>{nodes(token.items)}</ul>;
    case "list_item":
      return <li>{nodes(token.tokens)}</li>;
    case "heading":
    case "strong":
      return <strong>{nodes(token.tokens)}</strong>;
    case "table":
      return <Listing>{token.raw}</Listing>;
    case "escape":
      return token.text;
    default:
      return "tokens" in token && token.tokens ? nodes(token.tokens) : token.raw;
  }
}

function nodes(tokens: Token[]): ComponentChildren {
  return (tokens as MarkedToken[]).map(node);
}

/** A rule's documentation. It is built as elements, so the page has no place where text is parsed as HTML. */
export function Markdown({ text }: { text: string }) {
  return <div class="markdown stack">{nodes(Lexer.lex(text))}</div>;
}
