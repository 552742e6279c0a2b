// Package batches collects items and sends them together.
package batches

import "errors"

type Sink interface{ Write(rows []string) error }

const batchSize = 500

type Writer struct {
	sink     Sink
	rows     []string
	byTopic  map[string][]string
	maxBatch int
}

func (w *Writer) flush() error {
	if len(w.rows) == 0 {
		return nil
	}
	if err := w.sink.Write(w.rows); err != nil {
		return err
	}
	w.rows = w.rows[:0]
	return nil
}

func (w *Writer) Add(row string) error {
	w.rows = append(w.rows, row)
	if len(w.rows) > w.maxBatch { // want `len\(w.rows\) > w.maxBatch admits one more`
		return w.flush()
	}
	return nil
}

func (w *Writer) AddInTime(row string) error {
	w.rows = append(w.rows, row)
	if len(w.rows) < w.maxBatch {
		return nil
	}
	return w.flush()
}

func (w *Writer) FlushThenAdd(row string) {
	if len(w.rows) > w.maxBatch { // want `admits one more`
		w.flush()
	}
	w.rows = append(w.rows, row)
}

func (w *Writer) FlushIfNoRoom(row string) {
	if len(w.rows)+1 > w.maxBatch {
		w.flush()
	}
	w.rows = append(w.rows, row)
}

func (w *Writer) AddTo(topic, row string) {
	w.byTopic[topic] = append(w.byTopic[topic], row)
	if len(w.byTopic[topic]) > w.maxBatch { // want `admits one more`
		w.sink.Write(w.byTopic[topic])
		delete(w.byTopic, topic)
	}
}

func (w *Writer) SendsAPart(row string) {
	w.rows = append(w.rows, row)
	if len(w.rows) > w.maxBatch {
		w.sink.Write(w.rows[:w.maxBatch])
		w.rows = w.rows[w.maxBatch:]
	}
}

func Pump(in <-chan string, tick <-chan int, out chan<- []string) {
	go func() {
		var rows []string
		flush := func() {
			out <- rows
			rows = nil
		}
		for {
			select {
			case row := <-in:
				if rows = append(rows, row); len(rows) > batchSize { // want `admits one more than batchSize`
					flush()
				}
			case <-tick:
				flush()
			}
		}
	}()
}

func Chunks(items []string, chunkSize int) (chunks [][]string) {
	chunk := make([]string, 0, chunkSize)
	for _, item := range items {
		switch {
		case len(chunk) > chunkSize: // want `admits one more`
			chunks = append(chunks, chunk)
			chunk = []string{item}
		default:
			chunk = append(chunk, item)
		}
	}
	return append(chunks, chunk)
}

type Tx interface {
	Put(row string)
	Commit()
}

func Import(tx Tx, rows []string) {
	n := 0
	for _, row := range rows {
		tx.Put(row)
		if n++; n > batchSize { // want `admits one more`
			tx.Commit()
			n = 0
		}
	}
}

func ImportCountingFirst(tx Tx, rows []string) {
	n := 0
	for _, row := range rows {
		if n++; n > batchSize {
			tx.Commit()
			n = 1
		}
		tx.Put(row)
	}
}

func ByBytes(tx Tx, rows []string) {
	n := 0
	for _, row := range rows {
		tx.Put(row)
		if n += len(row); n > batchSize {
			tx.Commit()
			n = 0
		}
	}
}

func Parse(items []string) ([]string, error) {
	var rows []string
	for _, item := range items {
		if rows = append(rows, item); len(rows) > batchSize {
			return nil, errors.New("too many")
		}
	}
	return rows, nil
}

func Page(items []string) (page []string, more bool) {
	for _, item := range items {
		if page = append(page, item); len(page) > batchSize {
			return page[:batchSize], true
		}
	}
	return page, false
}

type Average struct {
	samples    []float64
	windowSize int
}

func (a *Average) Add(x float64) {
	a.samples = append(a.samples, x)
	if len(a.samples) > a.windowSize {
		a.samples = a.samples[1:]
	}
}

func (a *Average) EvictThenAdd(x float64) {
	if len(a.samples) > a.windowSize { // want `admits one more`
		a.samples = a.samples[1:]
	}
	a.samples = append(a.samples, x)
}
