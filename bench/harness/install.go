package harness

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// Needs are the packages that a suite's peers and data come from. Peers written
// in Go are in go.mod.
type Needs struct {
	Apt   []string // Debian's packages
	Conda []string // conda-forge's, such as "rapidfuzz=3.14"; they share one environment
}

func (o *Options) prepare(suites []Suite) error {
	if o.Cache == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return err
		}
		o.Cache = filepath.Join(cache, "fuzzy-bench")
	}
	for _, path := range []*string{&o.Cache, &o.Data, &o.Baseline, &o.Fuzzy} {
		if *path != "" {
			*path, _ = filepath.Abs(*path)
		}
	}
	if err := os.MkdirAll(o.Cache, 0o777); err != nil {
		return err
	}
	packages := []string{"g++", "time"}
	for _, s := range suites {
		packages = append(packages, s.Needs.Apt...)
		if err := installConda(o.environment(s.Needs), s.Needs.Conda); err != nil {
			return err
		}
	}
	if err := installApt(packages); err != nil || o.Fuzzy != "" {
		return err
	}
	o.Fuzzy = filepath.Join(o.Cache, "bin", digest(Root()), "fuzzy")
	return show("go", "build", "-C", Root(), "-o", o.Fuzzy, "./cmd/fuzzy")
}

// Root returns the folder of the product's source, as the working folder's module has it.
var Root = sync.OnceValue(func() string {
	folder, _ := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/fuzzy/fuzzy").Output()
	return strings.TrimSpace(string(folder))
})

func digest(parts ...string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(parts, "\x00"))))[:12]
}

// show runs a program with all of its output on standard error.
func show(args ...string) error {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Stdout, cmd.Stderr = os.Stderr, os.Stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w", strings.Join(args, " "), err)
	}
	return nil
}

func installApt(packages []string) error {
	listed, err := exec.Command("dpkg-query", "-W", "-f", "${Package} ${db:Status-Status}\n").Output()
	if err != nil {
		return fmt.Errorf("the peers are Debian's packages: dpkg-query: %w", err)
	}
	states := strings.Split(string(listed), "\n")
	missing := slices.DeleteFunc(packages, func(name string) bool { return slices.Contains(states, name+" installed") })
	if len(missing) == 0 {
		return nil
	}
	apt := []string{"env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-o", "DPkg::Lock::Timeout=300"}
	if os.Geteuid() != 0 {
		apt = slices.Insert(apt, 0, "sudo")
	}
	install := slices.Concat(apt, []string{"install", "-y", "--no-install-recommends"}, missing)
	if show(install...) == nil {
		return nil
	}
	return errors.Join(show(append(apt, "update")...), show(install...))
}

func (o *Options) environment(n Needs) string {
	return filepath.Join(o.Cache, "conda", digest(slices.Sorted(slices.Values(n.Conda))...))
}

func installConda(prefix string, packages []string) error {
	complete := filepath.Join(prefix, ".complete")
	if len(packages) == 0 || exists(complete) {
		return nil
	}
	if err := os.RemoveAll(prefix); err != nil {
		return err
	}
	if err := show(append([]string{"micromamba", "create", "-q", "-y", "-p", prefix, "-c", "conda-forge"}, packages...)...); err != nil {
		return err
	}
	return os.WriteFile(complete, nil, 0o666)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Conda returns a path in the suite's conda environment, such as "include".
func (b *B) Conda(path ...string) string {
	return filepath.Join(b.options.environment(b.suite.Needs), filepath.Join(path...))
}

// PackageFile returns the first file or folder of a Debian package whose path
// ends in name, such as "dict/american-english".
func (b *B) PackageFile(pkg, name string) string {
	listed, err := exec.Command("dpkg", "-L", pkg).Output()
	b.Check(err)
	for path := range strings.SplitSeq(string(listed), "\n") {
		if !strings.HasSuffix(path, "/"+strings.TrimPrefix(name, "/")) {
			continue
		}
		if exists(path) {
			return path
		}
		// Slim images install packages without their documentation.
		return filepath.Join(b.Cached(pkg, func(folder string) { b.unpack(pkg, folder) }), path)
	}
	b.Fatalf("the package %s has no file %s", pkg, name)
	return ""
}

func (b *B) unpack(pkg, folder string) {
	b.Run(Cmd{Args: []string{"apt-get", "download", pkg}, Dir: b.scratch})
	archives, _ := filepath.Glob(b.Temp(pkg + "_*.deb"))
	b.Run(Command("dpkg", "-x", archives[0], folder))
}

// CompileCpp compiles a peer for this processor, and returns the program. Flags
// follow the source, so they may name libraries.
func (b *B) CompileCpp(name, source string, flags ...string) string {
	source = strings.Replace(source, `#include "peer.h"`, peerHeader, 1)
	return b.Cached(name+"-"+digest(append([]string{source, processor()}, flags...)...), func(program string) {
		file := b.WriteFile(name+".cpp", []byte(source))
		b.Check(show(append([]string{"g++", "-std=c++17", "-O3", "-march=native", "-DNDEBUG", "-o", program, file}, flags...)...))
	})
}

// Baseline returns the word search that -baseline names, compiled, or false if
// that flag was not given.
func (b *B) Baseline() (program string, ok bool) {
	if b.options.Baseline == "" {
		return "", false
	}
	return b.CompileCpp("baseline", string(b.ReadFile(b.options.Baseline))), true
}
