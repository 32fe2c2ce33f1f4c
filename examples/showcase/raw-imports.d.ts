// The build turns an import that ends in `?raw` into that file's text.
declare module '*?raw' {
  const text: string;
  export default text;
}
