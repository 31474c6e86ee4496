# Where nvcc differs from GCC, from nvcc --help.
options:
  plain: >-
    --Ofast-compile+ --Werror+ --archive-options+ --archiver-binary+ --compress-mode+ --cudadevrt+
    --cudart+ --default-stream+ --dependency-output+ --dependency-target-name+ --diag-error+
    --diag-suppress+ --diag-warn+ --dopt+ --entries+ --fmad+ --ftemplate-backtrace-limit+
    --ftemplate-depth+ --ftz+ --generate-code+ --gpu-architecture+ --gpu-code+ --host-linker-script+
    --keep-dir+ --libdevice-directory+ --library-path+ --machine+ --maxrregcount+ --nvlink-options+
    --optimization-info+ --optimize+ --options-file+ --output-directory+ --prec-div+ --prec-sqrt+
    --ptxas-options+ --relocatable-device-code+ --run-args+ --split-compile+ --target-directory+
    --threads+ --time+ -O+ -Ofc+ -Werror+ -Xarchive+ -Xcudafe+ -Xfatbin+ -Xnvlink+ -Xptxas+ -arbin+
    -arch+ -code+ -compress-mode+ -cudadevrt+ -cudart+ -default-stream+ -diag-error+
    -diag-suppress+ -diag-warn+ -dopt+ -fmad+ -ftemplate-backtrace-limit+ -ftemplate-depth+ -ftz+
    -gencode+ -hls+ -keep-dir+ -ldir+ -lineinfo -link -lto -m+ -maxrregcount+ -objtemp -odir+*
    -opt-info+* -optf+* -prec-div+ -prec-sqrt+ -rdc+ -run-args+ -split-compile+ -std+ -t+
    -target-dir+ -time+
  # The second line links device code only.
  query: >-
    --clean-targets --dryrun --list-gpu-arch --list-gpu-code -V -arch-ls -clean -code-ls -dryrun -h
    --device-link -dlink
  preprocess: --generate-dependencies --generate-nonsystem-dependencies
  syntax: --cubin --cuda --fatbin --ltoir --optix-ir --ptx -cubin -cuda -fatbin -ltoir -optix-ir -ptx
  object: --device-c --device-w -dc -dw
  output: --output-file+ --output-file=* -o=*
  language: --x+ --x=* -x=*
  preprocessor: --include-path+ --pre-include+ --system-include+
  library: --library+ --library=*
  linker-list: --linker-options+ --linker-options=* -Xlinker+ -Xlinker=*
  host-list: --compiler-options+ --compiler-options=* -Xcompiler+ -Xcompiler=*
  host-compiler: --compiler-bindir+ --compiler-bindir=* -ccbin+ -ccbin=*
  partial: --lib --relocatable-link -lib
  target: --allow-unsupported-compiler -allow-unsupported-compiler
host:
  compiler: g++
  option: -Xcompiler=
  linker-option: -Xlinker=
  except: ^(-[IL]|-c$|[^-])
