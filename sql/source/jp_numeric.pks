create or replace package jp_numeric authid current_user as

  /** The numeric kind: every feature is a number, and a row has no gap or is skipped. Everything here commits. */

  c_metrics constant varchar2(100) := 'euclidean, sqeuclidean, manhattan, chebyshev, minkowski, cosine';

  /** rows_sql stands for the table's whole_count rows that are not skipped for a gap. */
  type t_copy is record (table_name varchar2(128), row_count number(18), rows_sql clob, whole_count number(18));

  /**
   * Reads, scales and stores the source as p_dataset. Under cosine, auto scaling means none, rows with
   * one direction are one point, and a row of zeros, which has no direction, is skipped and ends as noise.
   *
   * @param  p_dataset  holds the source, key, kind, metric, scaling and options; returns what was used
   * @throws jp_error.c_wrong_kind, c_bad_argument, c_bad_key, c_bad_value, c_too_few_rows
   */
  procedure load(
    p_dataset in out nocopy jp_dataset_data%rowtype,
    p_table in jp_table.t_table,
    p_key in jp_table.t_column,
    p_features in jp_table.t_columns,
    p_may_round in boolean default false
  );

  /** Reads a source in a stored dataset's terms; see jp_reader.read_rows. */
  procedure read(
    p_dataset in jp_dataset_data%rowtype,
    p_table in jp_table.t_table,
    p_key in jp_table.t_column,
    p_features in jp_table.t_columns,
    p_all_rows out varchar2,
    p_query out clob
  );

  /** An empty work table of row_order, row_key, x1 .. x<p_dimensions>, to copy a source into. */
  function copy_table(p_dimensions in pls_integer) return varchar2;

  /** Copies numeric columns into a copy_table. */
  function copied(
    p_table in jp_table.t_table,
    p_key in jp_table.t_column,
    p_features in jp_table.t_columns,
    p_options in varchar2,
    p_least_rows in pls_integer
  ) return t_copy;

  /**
   * Checks every cell of a copy, and measures its columns.
   *
   * @param  p_row_count   null if gaps are allowed; a column of nothing else then has 0 for both ends
   * @param  p_with_spans  whether usual_span is wanted, which costs a sort
   * @throws jp_error.c_bad_value for NULL, NaN or a value beyond 1e100, naming the first such row
   */
  function measured(
    p_copy in clob,
    p_key in jp_table.t_column,
    p_features in jp_table.t_columns,
    p_row_count in number,
    p_with_spans in boolean
  ) return jp_scaling.t_features;

end jp_numeric;
/
