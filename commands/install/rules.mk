# make install, uninstall and dist. docs/install.md describes the variables.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man

# Paths travel in the environment, where no character needs quoting.
define pass
install uninstall: export $(1) := $$($(1))
endef
$(foreach name,DESTDIR PREFIX BINDIR LIBDIR INCLUDEDIR DATADIR MANDIR EMULATOR BUILD VERSION SONAME, \
	$(eval $(call pass,$(name))))

PUBLIC_HEADERS = $(filter-out commands/topocert.h, \
	$(sort $(filter %.h,$(shell $(CC) $(TC_CPPFLAGS) $(CPPFLAGS) -MM commands/topocert.h))))
comma := ,
PRIVATE_LIBRARIES = $(strip -fopenmp $(filter -L% -Wl$(comma)-rpath$(comma)%,$(LDFLAGS)) $(LIBRARIES))

.PHONY: install uninstall dist

install: all
install uninstall:
	@HEADERS='$(PUBLIC_HEADERS)' PRIVATE_LIBRARIES='$(PRIVATE_LIBRARIES)' commands/install/place.sh $@

# In a checkout, only what git tracks; in an unpacked archive, all that was not built.
RELEASED_FILES = $(if $(wildcard .git),git ls-files -z,find . \( -path ./build -o -path './$(BUILD)' \
	-o -name __pycache__ \) -prune -o ! -type d -printf '%P\0')

dist:
	@mkdir -p $(BUILD)
	@$(RELEASED_FILES) >$(BUILD)/released
	tar -czf $(BUILD)/topocert-$(VERSION).tar.gz --owner=0 --group=0 --numeric-owner \
		--transform 's,^,topocert-$(VERSION)/,S' --null -T $(BUILD)/released
	@rm $(BUILD)/released

$(BUILD)/write-guide: $(patsubst %.c,$(BUILD)/objects/%.o,$(wildcard commands/install/*.c)) \
	$(BUILD)/libtopocert.a
	@echo "link $@"
	@$(LINK) $(LIBRARIES)
