name: snl
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.11
  - filelock>=3.16
  - ipywidgets>=8.1
  - jupyterlab>=4.4
  - matplotlib-base>=3.9  # the full matplotlib package would bring Qt
  - numpy>=2.0
  - openpyxl>=3.1
  - pandas>=2.2
  - platformdirs>=4.2
  - pyyaml>=6.0
  - scipy>=1.14
  - tqdm>=4.66
  - voila>=0.5.8
  - hypothesis
  - nbval
  - pytest
  - pytest-xdist
  - pip
  - pip:
      - -e .
