title: PAPI
summary: the program reads hardware counters itself
recognise:
  signs:
    - calls: PAPI_* papif_*
    - {defines: PAPI_library_init, in: program}
    - {text: "*PAPI_CSV_EVENT_FILE", static: true, stripped: true}
  silent:
    - when:
        in: program
        calls: PAPI_* papif_*
        unless:
          - calls: >-
              PAPI_start* PAPI_read* PAPI_stop* PAPI_hl_* PAPI_ipc PAPI_epc PAPI_fl?ps*
              papif_start* papif_read* papif_stop* papif_hl_* papif_ipc* papif_epc* papif_fl?ps*
      reason: it asks PAPI questions, but starts no counter
      cure: call PAPI_start or PAPI_hl_region_begin
