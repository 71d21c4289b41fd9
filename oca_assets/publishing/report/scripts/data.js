// The data files. They are scripts, because a page opened from disk may not fetch JSON.

class LoadError extends Error {}

const loads = new Map();
const arrived = new Map();

// A file of another report would pair its figures with the wrong journals.
const oca = { receive: (stamp, name, data) => stamp === site.stamp && arrived.set(name, data) };

function load(name) {
  if (!loads.has(name)) {
    loads.set(name, new Promise((resolve, reject) => {
      const src = `data/${name}.js`;
      // A file that was cut short loads too, but nothing arrives.
      const settle = () => {
        if (arrived.has(name)) return resolve(arrived.get(name));
        loads.delete(name); // so that it can be tried again
        return reject(new LoadError(src));
      };
      document.head.append(element("script", { src: `${src}?${site.stamp}`, onload: settle, onerror: settle }));
    }));
  }
  return loads.get(name);
}
