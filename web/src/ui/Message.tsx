/** One of the checker's sentences. It quotes the user's text, so backticks are all the markup that it has. */
export function Message({ text, class: className }: { text: string; class?: string }) {
  const sentence = text.replace(
    /^(?!kubectl|kubefit)[a-z]+(?=[ ,:])/,
    (word) => word.charAt(0).toUpperCase() + word.slice(1),
  );
  const parts = sentence.split(/`([^`]*)`/);
  return <p class={className}>{parts.map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</p>;
}
