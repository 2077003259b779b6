// An extension for JupyterLab and Notebook 7. They prefer a saved widget to the picture saved with
// it, and show an error once its kernel has gone. This shows the picture instead, for snl's widgets
// only. It changes what is on screen, and never the notebook.
(() => {
  const WIDGET = "application/vnd.jupyter.widget-view+json";
  const PICTURE = "image/png";
  // How each widget's repr begins. Unlike a mark of our own, notebooks saved by 1.0.0 have it too.
  const STOCK = "Slider over|Chart that varies"; // These are made of ipywidgets' own controls.
  const BEGINNINGS = `A game on|Game of a model|An editor for|${STOCK}`;
  const OURS = new RegExp(`^<((${BEGINNINGS}).*?)(\\. Run this.*)?>$`, "s");
  const RUN = "This is a saved picture. To use it, run the cells above it, then this cell.";
  const GONE = "Python no longer has this. To use it, run the cells above it, then this cell.";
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
  async function renderWidget(renderer, render, data, session) {
    const kernel = () => session.session?.kernel;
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
    if (!renderer.widgets?.length) return show(failed() ? RUN : WAIT);

    // A widget only looks alive once its kernel has gone, or if it is drawn from saved state.
    const [notice, { node }] = [caption(GONE), renderer.widgets[0]];
    function check() {
      const isGone = !kernel() || (kernel().handleComms && !alive());
      if (!isGone) notice.remove();
      else if (!notice.parentNode) renderer.node.prepend(notice);
      // Our own views say when Python is silent, and the editor's can still be downloaded.
      node.inert = isGone && STOCK.includes(OURS.exec(data["text/plain"])[2]);
      if (node.inert) node.querySelector(".widget-play .fa-pause")?.parentNode.click();
      node.style.opacity = node.inert ? 0.5 : "";
    }
    // With the renderer as their receiver, these end when it does.
    for (const signal of [session.statusChanged, session.kernelChanged]) {
      signal.connect(check, renderer);
    }
    check();
  }

  /** Take charge of our outputs in one notebook. */
  function createNew({ content: { rendermime }, sessionContext }) {
    const createRenderer = rendermime.createRenderer.bind(rendermime);
    rendermime.createRenderer = (mimeType) => {
      const renderer = createRenderer(mimeType);
      if (mimeType !== WIDGET && mimeType !== PICTURE) return renderer;
      const renderModel = renderer.renderModel.bind(renderer);
      renderer.renderModel = async (model) => {
        const { data } = model;
        const render = () => renderModel(model);
        if (!data[PICTURE] || !OURS.test(data["text/plain"])) return render();
        if (mimeType === WIDGET) return renderWidget(renderer, render, data, sessionContext);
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
