// An extension for JupyterLab and Notebook 7. They prefer a saved widget to the picture saved with
// it, and show an error once its kernel has gone. This shows the picture instead, for snl's widgets
// only. It changes what is on screen, and never the notebook.
(() => {
  const WIDGET = "application/vnd.jupyter.widget-view+json";
  const PICTURE = "image/png";
  // How each widget's repr begins. Unlike a mark of our own, notebooks saved by 1.0.0 have it too.
  const OURS =
    /^<((A game on|Game of a model|An editor for|Slider over|Chart that varies).*?)(\. Run this.*)?>$/s;
  const RUN = "This is a saved picture. To use it, run the cells above it, then this cell.";
  const WAIT = "This is a saved picture. Waiting for Python…";

  function caption(words) {
    const element = document.createElement("p");
    element.style.cssText =
      "margin: 4px 0 8px; padding: 2px 8px; border-left: 3px solid var(--jp-brand-color1);" +
      "color: var(--jp-content-font-color1); font-size: var(--jp-content-font-size1)";
    element.textContent = words;
    return element;
  }

  function still(data, words) {
    const picture = new Image();
    picture.style.maxWidth = "100%";
    picture.alt = OURS.exec(data["text/plain"])[1];
    picture.src = `data:${PICTURE};base64,${data[PICTURE]}`;
    const figure = document.createElement("figure");
    figure.style.margin = "0";
    figure.append(caption(words), picture);
    return figure;
  }

  /** Render a widget with JupyterLab's own `render`, and fall back on the picture. */
  async function renderWidget(renderer, render, data, kernel) {
    const show = (words) => renderer.node.replaceChildren(still(data, words));
    const alive = () => kernel()?.hasComm(data[WIDGET].model_id);
    // This class marks an error. There is none until the kernel has listed its widgets, and then
    // JupyterLab renders again.
    const failed = () => renderer.hasClass("jupyter-widgets");

    const rendering = render();
    if (kernel()?.connectionStatus !== "connected") show(WAIT);
    await rendering;
    if (failed() && alive()) {
      // On a busy machine, ipywidgets may give up on a widget just as it arrives.
      renderer.removeClass("jupyter-widgets");
      await render();
    }
    if (!renderer.widgets?.length) show(failed() ? RUN : WAIT);
    else if (kernel()?.handleComms && !alive()) {
      renderer.node.prepend(caption(RUN)); // It is drawn from saved state, and only looks alive.
    }
  }

  /** Take charge of our outputs in one notebook. */
  function createNew({ content: { rendermime }, sessionContext }) {
    const kernel = () => sessionContext.session?.kernel;
    const createRenderer = rendermime.createRenderer.bind(rendermime);
    rendermime.createRenderer = (mimeType) => {
      const renderer = createRenderer(mimeType);
      if (mimeType !== WIDGET && mimeType !== PICTURE) return renderer;
      const renderModel = renderer.renderModel.bind(renderer);
      renderer.renderModel = async (model) => {
        const { data } = model;
        const render = () => renderModel(model);
        if (!data[PICTURE] || !OURS.test(data["text/plain"])) return render();
        if (mimeType === WIDGET) return renderWidget(renderer, render, data, kernel);
        renderer.node.replaceChildren(still(data, RUN)); // Untrusted, or saved without its widget.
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
