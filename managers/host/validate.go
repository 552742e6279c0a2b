package host

import (
	"errors"
	"fmt"

	"github.com/fsmaudit/fsmaudit/managers"
)

func validate(dag []Vertex) error {
	byName := map[string]*Vertex{}
	for i, vertex := range dag {
		if vertex.Name == "" {
			return fmt.Errorf("vertex %d has no name", i)
		}
		if byName[vertex.Name] != nil {
			return fmt.Errorf("two vertices are called %q", vertex.Name)
		}
		byName[vertex.Name] = &dag[i]
	}
	for _, vertex := range dag {
		if err := vertex.validate(byName); err != nil {
			return fmt.Errorf("vertex %q: %w", vertex.Name, err)
		}
	}
	return rejectCycle(dag)
}

func (v Vertex) validate(byName map[string]*Vertex) error {
	if v.Tasks < managers.UnknownCount {
		return fmt.Errorf("it has %d tasks", v.Tasks)
	}
	if v.Run == nil {
		return errors.New("it has no Run function")
	}
	seen := map[string]bool{}
	for _, edge := range v.Inputs {
		source := byName[edge.Source]
		switch {
		case source == nil:
			return fmt.Errorf("its source %q is not in the DAG", edge.Source)
		case seen[edge.Source]:
			return fmt.Errorf("it has two edges from %q", edge.Source)
		case edge.Movement < managers.ScatterGather || edge.Movement > managers.OneToOne:
			return fmt.Errorf("its edge from %q has an unknown %s", edge.Source, edge.Movement)
		case edge.Movement == managers.OneToOne && min(v.Tasks, source.Tasks) >= 0 && v.Tasks != source.Tasks:
			return unequalPartners(v.Tasks, edge.Source, source.Tasks)
		}
		seen[edge.Source] = true
	}
	for _, input := range v.RootInputs {
		if input.Initialize == nil {
			return fmt.Errorf("its root input %q has no Initialize function", input.Name)
		}
		if seen[input.Name] {
			return fmt.Errorf("it has two inputs called %q", input.Name)
		}
		seen[input.Name] = true
	}
	return nil
}

func unequalPartners(tasks int, source string, sourceTasks int) error {
	return fmt.Errorf("it has %d tasks, but its one-to-one source %q has %d", tasks, source, sourceTasks)
}

func rejectCycle(dag []Vertex) error {
	unreached := map[string]int{}
	consumers := map[string][]string{}
	var free []string
	for _, vertex := range dag {
		unreached[vertex.Name] = len(vertex.Inputs)
		for _, edge := range vertex.Inputs {
			consumers[edge.Source] = append(consumers[edge.Source], vertex.Name)
		}
		if len(vertex.Inputs) == 0 {
			free = append(free, vertex.Name)
		}
	}
	for ; len(free) > 0; free = free[1:] {
		for _, consumer := range consumers[free[0]] {
			if unreached[consumer]--; unreached[consumer] == 0 {
				free = append(free, consumer)
			}
		}
	}
	for _, vertex := range dag {
		if unreached[vertex.Name] > 0 {
			return fmt.Errorf("vertex %q is in a cycle, or reads from one", vertex.Name)
		}
	}
	return nil
}
