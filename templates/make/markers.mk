# Appends a marker to each variable that may hold flags or a compiler, so that the commands of a
# dry run show which variables reach them (src/makefile/probe/probe.c).
PROFWRAP_OWN := $(foreach v,$(filter-out PROFWRAP% .% %MAKEFLAGS MFLAGS,$(.VARIABLES)),\
    $(if $(filter file override command,$(firstword $(origin $v))),$v))
PROFWRAP_FLAGS := $(sort CFLAGS CXXFLAGS FFLAGS FCFLAGS CPPFLAGS LDFLAGS LDLIBS \
    $(filter %FLAGS %LIBS,$(PROFWRAP_OWN)) \
    $(foreach v,$(PROFWRAP_OWN),$(if $(filter -%,$(firstword $(value $v))),$v)))
PROFWRAP_FOLDERS := $(addsuffix /,$(subst :, ,$(PATH)))
PROFWRAP_COMPILERS := $(foreach v,$(filter-out $(PROFWRAP_FLAGS),$(sort CC CXX FC F77 LD \
        $(filter %CC %CXX CPP %FC %F77 %F90 %F95 %FORT %FORTRAN %COMP %COMPILER %LD LDSHARED %LINK \
            %LINKER %LOADER %STRIP %OBJCOPY CC_% CXX_% FC_%,$(PROFWRAP_OWN)))),\
    $(foreach program,$(firstword $($v)),\
        $(if $(or $(filter CC CXX FC F77,$v),\
            $(wildcard $(filter /%,$(program)) $(addsuffix $(program),$(PROFWRAP_FOLDERS))),\
            $(filter $(foreach name,@NAMES@,$(name) $(name)-% %-$(name)),$(notdir $(program)))),$v)))
$(foreach v,$(PROFWRAP_FLAGS),$(eval override $v += @FLAGS@$v,$(PROFWRAP_ID)@END@))
$(foreach v,$(PROFWRAP_COMPILERS),$(eval override $v += @COMPILER@$v,$(PROFWRAP_ID)@END@))
