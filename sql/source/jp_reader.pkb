create or replace package body jp_reader as

  function key_of(p_dataset in jp_dataset_data%rowtype, p_table in jp_table.t_table, p_id in varchar2)
    return jp_table.t_column
  is
  begin
    for i in 1 .. p_table.column_list.count loop
      if p_id is null and p_table.column_list(i).column_name = p_dataset.key_column then
        return jp_table.key_of(p_table, jp_names.quoted(p_dataset.key_column));
      end if;
    end loop;
    return jp_table.key_of(p_table, p_id);
  end key_of;

  function features_of(p_dataset in jp_dataset_data%rowtype, p_table in jp_table.t_table) return jp_table.t_columns is
    l_stored jp_scaling.t_features := jp_scaling.stored(p_dataset.dataset_id);
    l_features jp_table.t_columns;
  begin
    for i in 1 .. l_stored.count loop
      l_features(i) := jp_table.column_named(p_table, 'a feature of the run', jp_names.quoted(l_stored(i).column_name));
      l_features(i).treatment := l_stored(i).treatment;
    end loop;
    return l_features;
  end features_of;

  procedure read_rows(
    p_dataset in jp_dataset_data%rowtype,
    p_source in varchar2,
    p_id in varchar2,
    p_all_rows out varchar2,
    p_query out clob
  ) is
    l_table jp_table.t_table;
    l_key jp_table.t_column;
    l_features jp_table.t_columns;
  begin
    if p_dataset.kind = 'pairs' then
      jp_error.fail(jp_error.c_wrong_kind, 'the run was made from given pairs, so it has no distance for other rows');
    end if;
    l_table := jp_table.described(
      nvl(p_source, jp_names.quoted(p_dataset.source_owner) || '.' || jp_names.quoted(p_dataset.source_name))
    );
    l_key := key_of(p_dataset, l_table, p_id);
    l_features := features_of(p_dataset, l_table);
    if p_dataset.kind = 'numeric' then
      jp_numeric.read(p_dataset, l_table, l_key, l_features, p_all_rows, p_query);
    elsif p_dataset.kind = 'places' then
      jp_places.read(p_dataset, l_table, l_key, l_features, p_all_rows, p_query);
    elsif p_dataset.kind in ('sets', 'text') then
      jp_sets.read(p_dataset, l_table, l_key, l_features, p_all_rows, p_query);
    else
      jp_mixed.read(p_dataset, l_table, l_key, l_features, p_all_rows, p_query);
    end if;
  end read_rows;

  function read_points(
    p_dataset in jp_dataset_data%rowtype,
    p_source in varchar2 default null,
    p_id in varchar2 default null
  ) return varchar2 is
    l_all_rows varchar2(128);
    l_query clob;
    l_skipped number;
    l_read jp_dataset_data%rowtype := p_dataset;
  begin
    read_rows(p_dataset, p_source, p_id, l_all_rows, l_query);
    jp_rows.number_points(l_query, p_dataset.dimensions);
    l_skipped := jp_rows.add_skipped(l_all_rows);
    l_read.points_table := jp_rows.empty_table(p_dataset, 'read');
    select count(*), coalesce(max(r.point_id), 0) into l_read.row_count, l_read.point_count from jp_work_rows r;
    jp_rows.fill_points(l_read, l_query);
    return l_read.points_table;
  end read_points;

end jp_reader;
/
