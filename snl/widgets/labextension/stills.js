// An extension for JupyterLab and Notebook 7. They prefer a saved widget to the picture saved with
// it, and show an error once its kernel has gone. This shows the picture instead, for snl's widgets
// only. It changes what is on screen, and never the notebook.
(() => {
  const WIDGET = "application/vnd.jupyter.widget-view+json";
  const PICTURE = "image/png";
  // How each widget's repr begins. Unlike a mark of our own, notebooks saved by 1.0.0 have it too.
  const OURS = /^<((?:A game on|An editor for|Slider over|Chart that varies).*?)(\. Run this.*)?>$/s;
  const RUN = "This is a saved picture. To bring it to life, run the cells above it, then this cell.";
  const WAIT = "This is a saved picture. Waiting for Python…";

  function still(data, words) {
    const figure = document.createElement("figure");
    const caption = document.createElement("figcaption");
    const picture = new Image();
    figure.className = "snl-still";
    figure.style.cssText = "margin: 0; white-space: normal";
    caption.style.cssText =
      "margin: 4px 0 8px; padding: 2px 8px; border-left: 3px solid var(--jp-brand-color1);" +
      "color: var(--jp-content-font-color1); font-size: var(--jp-content-font-size1)";
    caption.textContent = words;
    picture.style.maxWidth = "100%";
    picture.alt = OURS.exec(data["text/plain"])[1];
    picture.src = `data:${PICTURE};base64,${data[PICTURE]}`;
    figure.append(caption, picture);
    return figure;
  }

  /** Make a notebook's renderers fall back on the picture. */
  function createNew({ content: { rendermime }, sessionContext }) {
    const createRenderer = rendermime.createRenderer.bind(rendermime);
    rendermime.createRenderer = (mimeType) => {
      const renderer = createRenderer(mimeType);
      if (mimeType !== WIDGET && mimeType !== PICTURE) return renderer;
      const renderModel = renderer.renderModel.bind(renderer);
      renderer.renderModel = async (model) => {
        const { data } = model;
        if (!data[PICTURE] || !OURS.test(data["text/plain"])) return renderModel(model);
        const show = (words) => renderer.node.replaceChildren(still(data, words));
        if (mimeType === PICTURE) return show(RUN); // Untrusted, or saved without its widget.
        const rendering = renderModel(model);
        if (sessionContext.session?.kernel?.connectionStatus !== "connected") show(WAIT);
        await rendering;
        // Until the kernel has listed its widgets, a missing one is no error, and is tried again.
        const failed = renderer.hasClass("jupyter-widgets");
        if (!renderer.widgets?.length) show(failed ? RUN : WAIT);
      };
      return renderer;
    };
  }

  const plugin = {
    id: "snl-lab:stills",
    autoStart: true,
    activate: (app) => void app.docRegistry.addWidgetExtension("Notebook", { createNew }),
  };

  // All that JupyterLab asks of a built extension. This one imports nothing, so it needs no build.
  (window._JUPYTERLAB ??= {})["snl-lab"] = {
    init() {},
    get: async () => () => ({ __esModule: true, default: plugin }),
  };
})();
