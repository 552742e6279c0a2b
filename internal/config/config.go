// Package config reads .fsmaudit.yaml.
package config

// Config is a project's settings. The zero value is the default.
type Config struct {
	Vocabulary Vocabulary `yaml:"vocabulary"`
}

// Vocabulary is what a project adds to the names that the passes know.
//
// A function is named as "Name" (any function or method so called),
// "Type.Name", "import/path.Name" or "import/path.Type.Name".
type Vocabulary struct {
	ScheduleCalls []string  `yaml:"schedule-calls"`
	InitMethods   []string  `yaml:"init-methods"`
	StartMethods  []string  `yaml:"start-methods"`
	SetTypes      []SetType `yaml:"set-types"`
}

// A SetType is a type whose methods change it in place.
type SetType struct {
	Type string `yaml:"type"` // "import/path.Type"
	// Mutators are the methods that change the receiver; "Add*" names all that start with Add.
	Mutators []string `yaml:"mutators"`
	// Cloners are the methods that return a fresh copy.
	Cloners []string `yaml:"cloners"`
}
