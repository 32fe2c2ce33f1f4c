// CodeMirror for JavaScript, in the page's colours.

import { defaultKeymap, history, historyKeymap, indentLess, indentMore, undo } from '@codemirror/commands';
import { javascript } from '@codemirror/lang-javascript';
import { HighlightStyle, bracketMatching, indentOnInput, syntaxHighlighting } from '@codemirror/language';
import { StateEffect, StateField } from '@codemirror/state';
import { Decoration, EditorView, keymap, lineNumbers, type DecorationSet } from '@codemirror/view';
import { tags } from '@lezer/highlight';

export interface CodeEditorOptions {
  code: string;
  label: string;
  onchange(code: string): void;
  onsubmit(): void;
}

export interface CodeEditor {
  /** As an edit, so that it can be undone. */
  replace(code: string): void;
  /** Marks a line as faulty until the next edit. Lines count from 1. */
  mark(line: number | undefined): void;
  goTo(line: number): void;
  undo(): void;
  destroy(): void;
}

const colours = HighlightStyle.define([
  { tag: tags.keyword, color: 'var(--syntax-key)' },
  { tag: [tags.string, tags.regexp], color: 'var(--syntax-string)' },
  { tag: [tags.number, tags.function(tags.propertyName), tags.function(tags.variableName)], color: 'var(--accent)' },
  { tag: [tags.bool, tags.null, tags.className], color: 'var(--syntax-literal)' },
  { tag: tags.comment, color: 'var(--muted)', fontStyle: 'italic' },
]);

const theme = EditorView.theme({
  '&': { background: 'var(--surface)', fontSize: 'var(--code-size)' },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': { fontFamily: 'var(--mono)', lineHeight: '1.55' },
  '.cm-content': { padding: 'var(--space-2) 0', caretColor: 'var(--text)' },
  // The rest of a wrapped line hangs, so that it does not read as a statement of its own.
  '.cm-line': { paddingLeft: '9ch', textIndent: '-8ch' },
  '.cm-gutters': { background: 'var(--sunken)', color: 'var(--muted)', border: 'none' },
  '&.cm-focused .cm-matchingBracket': { background: 'var(--accent-soft)' },
  '.faulty': { background: 'var(--danger-soft)', boxShadow: 'inset 3px 0 var(--danger)' },
});

const setMark = StateEffect.define<DecorationSet>();
const marked = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (marks, { effects, docChanged }) =>
    effects.find((effect) => effect.is(setMark))?.value ?? (docChanged ? Decoration.none : marks),
  provide: (field) => EditorView.decorations.from(field),
});

export function createCodeEditor(parent: HTMLElement, options: CodeEditorOptions): CodeEditor {
  const submit = (): boolean => (options.onsubmit(), true);
  const view = new EditorView({
    parent,
    doc: options.code,
    extensions: [
      lineNumbers(),
      history(),
      indentOnInput(),
      bracketMatching(),
      javascript(),
      syntaxHighlighting(colours),
      theme,
      marked,
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ 'aria-label': options.label, tabindex: '0' }),
      // CodeMirror lets Tab leave the editor right after Escape.
      keymap.of([
        { key: 'Mod-Enter', run: submit, stopPropagation: true },
        { key: 'Mod-s', run: submit },
        { key: 'Tab', run: indentMore, shift: indentLess },
        ...defaultKeymap,
        ...historyKeymap,
      ]),
      EditorView.updateListener.of(({ docChanged, state }) => docChanged && options.onchange(state.doc.toString())),
    ],
  });
  const startOf = (line: number): number =>
    view.state.doc.line(Math.max(1, Math.min(line | 0, view.state.doc.lines))).from;

  return {
    replace: (insert) => view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } }),
    mark(line) {
      const ranges = line ? [Decoration.line({ class: 'faulty' }).range(startOf(line))] : [];
      view.dispatch({ effects: setMark.of(Decoration.set(ranges)) });
    },
    goTo(line) {
      view.dispatch({ selection: { anchor: startOf(line) }, scrollIntoView: true });
      view.focus();
    },
    undo: () => void undo(view),
    destroy: () => view.destroy(),
  };
}
