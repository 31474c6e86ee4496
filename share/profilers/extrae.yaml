title: Extrae
summary: traces for Paraver
recognise:
  replaces: instrument-functions uftrace
  signs:
    # Named one by one, since lib*trace* would match unrelated libraries.
    - needs: >-
        libseqtrace* libmpitrace* libomptrace* libompitrace* libpttrace* libptmpitrace*
        libcudatrace* libcudampitrace* libcudaompitrace* libocltrace* liboclmpitrace*
    - calls: Extrae_* extrae_init_ extrae_event_
    - {defines: Extrae_init, in: program}
    - {text: "*EXTRAE_CONFIG_FILE", static: true, stripped: true}
