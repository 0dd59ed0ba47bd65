package tune

import (
	"errors"
	"fmt"
	"strings"

	"github.com/toruscope/toruscope/engine/formats/ompi"
	"github.com/toruscope/toruscope/engine/formats/ucc"
	"github.com/toruscope/toruscope/engine/support/seal"
)

// File is an export.
type File struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// The names of the exports.
const (
	UCCShell  = "ucc-tune.sh"
	UCCConf   = "ucc.conf"
	OMPIRules = "ompi-rules.conf"
	OMPIShell = "ompi-tune.sh"
)

// FileNames returns the names that the library's exports may have.
func (l Library) FileNames() []string {
	if l == UCC {
		return []string{UCCShell, UCCConf}
	}
	return []string{OMPIRules, OMPIShell}
}

const title = "Tuned by Toruscope. "

// Wrote reports whether a text is an export that nobody has edited.
func Wrote(text string) bool {
	return strings.HasPrefix(text, "# "+title) && seal.Holds(text, func(string) bool { return true })
}

// Files returns the settings in each form that the library reads. The rules of Open MPI
// are a file that its shell settings must name, so rulesPath says where that file will be.
func (r *Report) Files(rulesPath string) (files []File, err error) {
	if r.Library == UCC {
		files, err = r.uccFiles()
	} else {
		files, err = r.ompiFiles(rulesPath)
	}
	for i := range files {
		files[i].Text = seal.Add(files[i].Text)
	}
	return files, err
}

func (r *Report) uccFiles() ([]File, error) {
	t := ucc.Tuning{Ranks: r.Ranks, Memory: r.Memory}
	for _, row := range r.Ranges() {
		t.Rules = append(t.Rules, ucc.Rule{Collective: row.Collective, From: row.Size, Algorithm: row.Algorithm, Radix: row.Radix})
	}
	shell, err := t.Shell()
	if err != nil {
		return nil, err
	}
	const usage = "Source this file in the job script. Its radices apply to teams of every size."
	conf, err := t.Conf()
	if errors.Is(err, ucc.ErrLongLine) {
		return []File{{UCCShell, r.heading(usage+" There is no other form: "+err.Error()+".") + shell}}, nil
	}
	return []File{{UCCShell, r.heading(usage) + shell}, {UCCConf, r.heading("Name this file in UCC_CONFIG_FILE.") + conf}}, err
}

func (r *Report) ompiFiles(rulesPath string) ([]File, error) {
	t := ompi.Tuning{Ranks: r.Ranks}
	for _, row := range r.Ranges() {
		t.Rules = append(t.Rules, ompi.Rule{Collective: row.Collective, From: row.Size, Algorithm: row.Algorithm, Radix: row.Radix, Segment: row.Segment})
	}
	rules, err := t.File()
	if err != nil {
		return nil, err
	}
	parameters, err := t.Parameters(rulesPath)
	shell := r.heading("Source this file in the job script, or pass each value to mpirun with --mca.")
	for _, p := range parameters {
		shell += fmt.Sprintf("export OMPI_MCA_%s=%s\n", p.Name, shellQuote(p.Value))
	}
	// Open MPI would run untuned without a word.
	shell += `[ -r "$OMPI_MCA_coll_tuned_dynamic_rules_filename" ] || echo "cannot read the rules file $OMPI_MCA_coll_tuned_dynamic_rules_filename" >&2` + "\n"
	return []File{{OMPIRules, r.heading("It takes effect only with the parameters in "+OMPIShell+".") + rules}, {OMPIShell, shell}}, err
}

func shellQuote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// Headline says what was tuned, and the gain.
func (r *Report) Headline() string {
	return fmt.Sprintf("%s on %d ranks of the %s, %s memory: %.2fx over its defaults (geometric mean of the sizes tuned).",
		r.Library.Title(), r.Ranks, r.Machine, r.Memory, r.Gain)
}

// heading returns comments. They hold no text of the user's, and are wrapped since UCC cuts long lines of ucc.conf in two.
func (r *Report) heading(usage string) string {
	const width = 100
	var b strings.Builder
	for _, paragraph := range append([]string{title + r.Headline(), usage}, r.Notes...) {
		line := "#"
		for _, word := range strings.Fields(paragraph) {
			if len(line)+len(word) >= width {
				b.WriteString(line + "\n")
				line = "#"
			}
			line += " " + word
		}
		b.WriteString(line + "\n")
	}
	return b.String()
}
