# What clang and flang have beyond GCC's options, from clang --help.
options:
  plain: >-
    --config+ --serialize-diagnostics+ -MJ+ -Xanalyzer+ -Xarch_device+ -Xarch_host+ -Xclang+
    -Xclangas+ -Xcuda-fatbinary+ -Xcuda-ptxas+ -Xflang+ -Xoffload-linker+ -Xopenmp-target+
    -Xopenmp-target=*! -Xopenmp-target-backend+ -Xopenmp-target-backend=*! -Xsycl-target-backend+
    -Xsycl-target-backend=*! -Xsycl-target-frontend+ -Xsycl-target-frontend=*!
    -Xsycl-target-linker+ -Xsycl-target-linker=*! -arch+ -cxx-isystem+ -dependency-file+
    -gcc-toolchain+ -include-pch+ -isystem-after+ -ivfsoverlay+ -iwithsysroot+ -mllvm+ -mmlir+
    -module-dir+ -mthread-model+ -object* -resource-dir+ -rpath+ -serialize-diagnostics+
    -working-directory+ --analyzer-output+ -ccc-gcc-name+ -ccc-install-dir+ -dependency-dot+
    -fdebug-compilation-dir+ -fmodules-user-build-path+ -gen-cdb-fragment-path+ -iframework+
    -meabi+ -module-dependency-dir+
  query: -cc1 -cc1as -fc1
  # With the last five, only code for a device is made.
  syntax: >-
    --analyze --precompile -emit-ast
    --cuda-device-only --genco --offload-device-only -fsycl-device-only -fsycl-link*
  target: --target=* -target+
  offload: >-
    --amdgpu-target=* --cuda-gpu-arch=* --offload-arch=* -fopenmp-targets=* -fsycl -fsycl-targets=*
host:
  option: -Xarch_host
  # Device code needs the annotations' headers too, and the rest never reaches its compiler.
  except: ^(-[DILlOQ]|-idirafter|-include|-W[al],|-no-pie$|[^-])
