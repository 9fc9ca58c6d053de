/**
 * @param {NonNullable<Timeline['files']>} files The entry first.
 * @returns {LocateSource}
 */
export function scriptSource(files) {
  const texts = files.map(({ path, text }) => ({
    name: path,
    lines: text.replace(/^\ufeff|(\r\n?|\n)$/g, '').split(/\r\n?|\n/),
  }));
  return (events, step) => {
    const event = events[step - 1];
    const text = texts.find(({ name }) => name === event.file) ?? texts[0];
    /** @param {Callback[]} callbacks */
    const linesOf = (callbacks) =>
      callbacks.flatMap(({ file, line }) => (file === text.name && line ? [line] : []));
    return { ...text, current: linesOf([event]), scheduling: linesOf(event.queued ?? []) };
  };
}
