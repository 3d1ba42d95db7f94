# The front door to the CMake build.
#   make           build/tracesum
#   make demo      install what is missing, build, and analyse an example trace
#   make test      install what is missing, build, and run the tests
#   make test-sanitized  the tests under AddressSanitizer and UndefinedBehaviorSanitizer
#   make test-threads  the tests under ThreadSanitizer
#   make test-arm  cross-compile for 64-bit ARM, and run the tests under qemu-user; needs Debian or Ubuntu
#   make test-faults  every fault on every stored input, and every file that the tests write cut at every byte
#   make coverage  the share of lines that the tests run
#   make fuzz      fuzz every parser, such as: make fuzz FUZZ_FLAGS='--seconds 60 chrome'; needs clang
#   make lint      formatting and static analysis
#   make web       rebuild web/dist/report.html, the page of `report`; needs Node
#   make test-web  check that page and test it in Chromium; needs Node
#   make test-python  install the Python package with pip, outside the checkout, and test it
#   make bench     the benchmark, such as: make bench BENCH_FLAGS='--scale 0.1 json-stats'
#   make bench-dask  only its last part, Dask's cost per file
#   make bench-shapes  each command at one and ten times a size, on awkward traces, and past the limits
#   make install   build, and install under PREFIX (/usr/local); DESTDIR is honoured
#   make package   a .deb and a tarball, in build/packages
#   make clean     remove build/

BUILD := build
JOBS ?= $(shell nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)
CMAKE_FLAGS ?=
BENCH_FLAGS ?=
FUZZ_FLAGS ?=
CTEST_FLAGS ?=
PREFIX ?= /usr/local

# No generator is named, so an existing build keeps its own.
configure = cmake -S . -B $(BUILD) --log-level=WARNING $(CMAKE_FLAGS)
compile = MAKEFLAGS=--no-print-directory cmake --build $(BUILD) --parallel $(JOBS)

quick_to_compile = -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS_DEBUG='-O1 -g1'
# Without ISA-L, so that the zlib path is tested too.
sanitized = BUILD=build/sanitize CMAKE_FLAGS="-DTRACESUM_SANITIZE=address,undefined -DTRACESUM_ISAL=OFF $(quick_to_compile)"

can_run_dask = $(or $(PYTHON),$(shell command -v micromamba))
no_dask = Dask was not measured: that needs micromamba, or PYTHON set to an interpreter that has it.

define build_program
@$(configure) >/dev/null || { scripts/packages check build; exit 1; }
@$(compile) --target tracesum
endef

.PHONY: all demo test fuzz lint web test-web bench clean
.PHONY: test-sanitized build-sanitized test-threads test-arm test-faults coverage build-tests install package test-python bench-dask bench-shapes
.NOTPARALLEL:

all:
	$(build_program)

demo:
	@scripts/packages install build
	$(build_program)
	$(BUILD)/tracesum examples/compile.json.gz

build-tests:
	@scripts/packages install build test
	@$(configure) -DTRACESUM_TESTS=ON >/dev/null
	@$(compile)

test: build-tests
	@cd $(BUILD) && ctest --parallel $(JOBS) --output-on-failure $(CTEST_FLAGS)

test-sanitized:
	@$(MAKE) --no-print-directory test $(sanitized)

build-sanitized:
	@$(MAKE) --no-print-directory build-tests $(sanitized)

# The other parts of a replay use one thread, and the recorder's driver is not built for the sanitizer.
test-threads:
	@TSM_REPLAY=threads $(MAKE) --no-print-directory test BUILD=build/threads CTEST_FLAGS='-E test_record' \
	    CMAKE_FLAGS="-DTRACESUM_SANITIZE=thread $(quick_to_compile)"

test-arm:
	@scripts/packages install build test arm
	@scripts/arm-sysroot build/arm/sysroot
	@$(MAKE) --no-print-directory test BUILD=build/arm \
	    CMAKE_FLAGS="-DCMAKE_TOOLCHAIN_FILE=cmake/arm.cmake -DTRACESUM_WERROR=ON"

test-faults:
	@scripts/collect-fixtures
	@scripts/replay-all $(JOBS)

# The tests that limit the size of files would cut the counts short too.
coverage:
	@scripts/packages install coverage
	@rm -rf build/coverage
	@$(MAKE) --no-print-directory test BUILD=build/coverage \
	    CTEST_FLAGS='-E "^test_(command_line|export|marker_command|output|output_faults|summary_files)$$$$"' \
	    CMAKE_FLAGS="-DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS_DEBUG='-O0 --coverage -fprofile-update=atomic'"
	@gcovr -j $(JOBS) --filter src/ --filter record/ --print-summary --output build/coverage/lines.txt build/coverage

fuzz:
	@scripts/packages install build test fuzz
	@scripts/collect-fixtures
	@scripts/fuzz --jobs $(JOBS) $(FUZZ_FLAGS)

lint:
	@scripts/packages install build test lint
	@scripts/lint $(JOBS)

web:
	@scripts/packages install node
	@$(MAKE) --no-print-directory web/node_modules
	@cd web && npm run --silent build

test-web:
	@scripts/packages install build node web
	@$(MAKE) --no-print-directory web/node_modules
	@cd web && npm run --silent check && npm run --silent lint
	@$(configure) -DTRACESUM_BENCH=ON >/dev/null
	@$(compile) --target tracesum bench_tools
	@cd web && TRACESUM_BUILD=$(abspath $(BUILD)) npm test --silent

web/node_modules: web/package-lock.json
	@cd web && npm ci --ignore-scripts --loglevel=error
	@touch $@

test-python:
	@scripts/packages install build python
	@scripts/with-python python -m pytest -q -p no:cacheprovider python/tests

bench:
	@scripts/packages install build bench
	@$(configure) -DTRACESUM_BENCH=ON >/dev/null
	@$(compile) --target tracesum bench_tools
	@python3 bench/run.py --build $(BUILD) $(BENCH_FLAGS)
	@$(if $(BENCH_FLAGS),,$(if $(can_run_dask),$(MAKE) --no-print-directory bench-dask,echo "$(no_dask)"))

bench-shapes:
	@scripts/packages install build bench
	@$(configure) -DTRACESUM_BENCH=ON >/dev/null
	@$(compile) --target tracesum bench_tools
	@python3 bench/shapes.py --build $(BUILD) $(BENCH_FLAGS)

bench-dask:
	@scripts/packages install build python
	@scripts/with-python python bench/dask_cost.py

install:
	$(build_program)
	@$(compile) --target tracesum_installed
	@cmake --install $(BUILD) --prefix "$(patsubst ~/%,$(HOME)/%,$(PREFIX))"

package:
	@scripts/packages install build $(if $(wildcard /etc/debian_version),deb)
	$(build_program)
	@$(compile) --target tracesum_installed
	@cd $(BUILD) && cpack

clean:
	rm -rf build
