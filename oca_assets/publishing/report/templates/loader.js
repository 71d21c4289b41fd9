// A page that is opened from disk may not import files, so the modules come as data URLs.
{
  const modules = {{ modules | tojson }};
  const asUrl = ([name, source]) => [name, `data:text/javascript;charset=utf-8,${encodeURIComponent(`${source}\n//# sourceURL=${name}.js`)}`];
  const textContent = JSON.stringify({ imports: Object.fromEntries(Object.entries(modules).map(asUrl)) });
  document.currentScript.after(Object.assign(document.createElement("script"), { type: "importmap", textContent }));
  import("main");
}
