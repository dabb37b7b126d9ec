create or replace package jp_source authid current_user as

  /**
   * Reads a table or view, once, into the dataset of the run in progress, and records its arguments.
   * Identical rows become one point. Points are numbered from 1 in the order of their values,
   * so a tie that breaks by point_id depends neither on row order nor on keys. Commits.
   *
   * @param  p_source   [schema.]name, each part plain or in double quotes
   * @param  p_id       its key: a number or text column, unique and never null; see jp_table.key_of
   * @param  p_columns  features, separated by commas; by default every column but the key
   * @param  p_exclude  columns to leave out
   * @param  p_metric   by default euclidean if every feature is a number, p_category_metric if every one is
   *                    a category, and otherwise gower. Beside those of jp_metric for numbers:
   *                      gower                   numbers, dates and categories, with gaps
   *                      hamming, jaccard        categories or flags
   *                      jaccard, dice, cosine   sets; tanimoto is jaccard
   *                      haversine               latitude and longitude
   *                      lcs                     sequences
   *                      distance, similarity    given pairs; see jp_pairs
   * @param  p_scale    auto, none, standard, range or max
   * @param  p_options  name=value, separated by commas; a value with a comma goes in double quotes:
   *                      item=COLUMN        the source has a row for each item of a set, and p_id names the set
   *                      text=COLUMN        cluster by the TF-IDF cosine of this column's words
   *                      missing=MARKERS    values that stand for a gap, such as ?
   *                      gaps=skip          rows with a gap take no part, and are labelled as noise
   *                      categories=COLUMNS read these as categories, even if they hold numbers
   *                      weights=COLUMN:W   for gower; the other columns weigh 1
   *                      max_distance=D     rows farther apart are never neighbours
   *                      grain=G            scaled numbers are rounded to multiples of this
   *                      power=P            for minkowski
   * @param  p_may_adapt  whether jp_relevance and jp_grain have their say, if no metric or weights are given.
   *                    Their choices are recorded as the resolved settings exclude, weights and grain.
   * @throws jp_error.c_bad_name, c_unknown_source, c_unknown_column, c_bad_key, c_bad_value, c_too_few_rows
   */
  function load(
    p_source in varchar2,
    p_id in varchar2,
    p_columns in varchar2,
    p_exclude in varchar2,
    p_metric in varchar2,
    p_scale in varchar2,
    p_options in varchar2,
    p_category_metric in varchar2 default 'hamming',
    p_may_adapt in boolean default false
  ) return jp_dataset_data%rowtype;

  /** As load, of p_source, with the arguments that another run was given and what it chose. */
  function load_again(p_run_id in pls_integer, p_source in varchar2) return jp_dataset_data%rowtype;

  /** Records, as given to the run in progress, the arguments under which load reads as it did for another run. */
  procedure inherit_arguments(p_run_id in pls_integer);

  /** A stored dataset. */
  function stored(p_dataset_id in pls_integer) return jp_dataset_data%rowtype;

end jp_source;
/
