create or replace package body jp_purge as

  c_batch_rows constant pls_integer := 2000000;

  procedure delete_rows(p_table in varchar2, p_column in varchar2, p_id in pls_integer) is
  begin
    loop
      execute immediate 'delete from ' || p_table || ' where ' || p_column || ' = :id and rownum <= ' || c_batch_rows
        using p_id;
      exit when sql%rowcount < c_batch_rows;
      commit;
    end loop;
  end delete_rows;

  -- Most runs are never scored, explained or refreshed, and one query spares them all these statements.
  -- The tables that it looks at are emptied last, so that a purge that was cut off carries on.
  procedure free_additions(p_run_id in pls_integer) is
    l_found pls_integer;
  begin
    select count(*)
    into l_found
    from dual
    where exists (select 1 from jp_score_data s where s.run_id = p_run_id)
      or exists (select 1 from jp_profile_data p where p.run_id = p_run_id)
      or exists (select 1 from jp_outlier_score_data o where o.run_id = p_run_id)
      or exists (select 1 from jp_axis_data a where a.run_id = p_run_id)
      or exists (select 1 from jp_refresh_data f where f.run_id = p_run_id);
    if l_found > 0 then
      delete_rows('jp_cluster_score_data', 'run_id', p_run_id);
      delete_rows('jp_silhouette_data', 'run_id', p_run_id);
      delete_rows('jp_match_data', 'run_id', p_run_id);
      delete_rows('jp_trial_data', 'run_id', p_run_id);
      delete_rows('jp_trait_data', 'run_id', p_run_id);
      delete_rows('jp_example_data', 'run_id', p_run_id);
      delete_rows('jp_plot_data', 'run_id', p_run_id);
      delete_rows('jp_change_data', 'run_id', p_run_id);
      delete_rows('jp_refresh_data', 'run_id', p_run_id);
      delete_rows('jp_score_data', 'run_id', p_run_id);
      delete_rows('jp_profile_data', 'run_id', p_run_id);
      delete_rows('jp_outlier_score_data', 'run_id', p_run_id);
      delete_rows('jp_axis_data', 'run_id', p_run_id);
    end if;
  end free_additions;

  -- For the largest tables, whose index ends in point_id: each batch is a range of it, and reads no other's rows.
  procedure delete_by_point(p_table in varchar2, p_column in varchar2, p_id in pls_integer) is
    l_rows varchar2(200) := ' from ' || p_table || ' where ' || p_column || ' = :id';
    l_batches pls_integer;
    l_span number(18);
  begin
    execute immediate 'select ceil(count(*) / ' || c_batch_rows || '), max(point_id)' || l_rows
      into l_batches, l_span
      using p_id;
    l_span := ceil(l_span / greatest(l_batches, 1));
    for i in 1 .. l_batches loop
      execute immediate 'delete' || l_rows || ' and point_id > :above and point_id <= :most'
        using p_id, (i - 1) * l_span, i * l_span;
      commit;
    end loop;
  end delete_by_point;

  procedure free_method_tables(p_run_id in pls_integer, p_method in varchar2) is
  begin
    if p_method in ('kmeans', 'fcm', 'afc') then
      delete_by_point('jp_membership_data', 'run_id', p_run_id);
      delete_rows('jp_prototype_data', 'run_id', p_run_id);
      delete_rows('jp_centre_data', 'run_id', p_run_id);
      delete_rows('jp_count_scan_data', 'run_id', p_run_id);
      delete_rows('jp_stability_data', 'run_id', p_run_id);
    elsif p_method <> 'jp' then
      delete_rows('jp_core_data', 'run_id', p_run_id);
      delete_rows('jp_merge_data', 'run_id', p_run_id);
      delete_rows('jp_representative_data', 'run_id', p_run_id);
    end if;
  end free_method_tables;

  -- A table that holds part of a result has one line in, or under, one of the next four procedures.
  procedure free_result(p_run_id in pls_integer, p_method in varchar2) is
  begin
    delete_rows('jp_label_data', 'run_id', p_run_id);
    delete_rows('jp_cluster_data', 'run_id', p_run_id);
    free_additions(p_run_id);
    free_method_tables(p_run_id, p_method);
  end free_result;

  procedure free_links(p_link_set_id in pls_integer) is
  begin
    delete_by_point('jp_link_data', 'link_set_id', p_link_set_id);
  end free_links;

  procedure free_graph(p_graph_id in pls_integer) is
  begin
    delete_by_point('jp_neighbour_data', 'graph_id', p_graph_id);
    delete_rows('jp_base_point_data', 'graph_id', p_graph_id);
    delete_rows('jp_base_data', 'graph_id', p_graph_id);
    delete_rows('jp_scan_data', 'graph_id', p_graph_id);
  end free_graph;

  procedure free_dataset(p_dataset_id in pls_integer) is
  begin
    delete_rows('jp_row_data', 'dataset_id', p_dataset_id);
    delete_rows('jp_point_data', 'dataset_id', p_dataset_id);
    delete_rows('jp_feature_data', 'dataset_id', p_dataset_id);
    delete_rows('jp_term_data', 'dataset_id', p_dataset_id);
    delete_rows('jp_item_data', 'dataset_id', p_dataset_id);
    delete_rows('jp_pair_data', 'dataset_id', p_dataset_id);
  end free_dataset;

  -- The driver's copy of a file lasts as long as a dataset that was read from it.
  procedure drop_file_table(p_table in varchar2, p_dataset_id in pls_integer) is
    l_other_readers pls_integer;
  begin
    select count(*) into l_other_readers
    from jp_dataset_data d
    where d.source_name = p_table and d.dataset_id <> p_dataset_id;
    if l_other_readers = 0 then
      jp_install.drop_object(jp_names.quoted(p_table));
    end if;
  end drop_file_table;

  procedure drop_tables(p_dataset_id in pls_integer) is
  begin
    for d in (
      select
        t.points_table,
        case
          when t.source_owner = user and t.source_name like 'JP\_FILE\_%' escape '\' then t.source_name
        end as file_table
      from jp_dataset_data t
      where t.dataset_id = p_dataset_id
    ) loop
      if d.points_table is not null then
        jp_install.drop_object(d.points_table);
        jp_install.drop_object(jp_names.vector_table(p_dataset_id));
      end if;
      if d.file_table is not null then
        drop_file_table(d.file_table, p_dataset_id);
      end if;
    end loop;
  end drop_tables;

  procedure free_unused is
    type t_ended is record (
      run_id pls_integer,
      method jp_run_data.method%type,
      is_purged pls_integer,
      dataset_id pls_integer,
      graph_id pls_integer,
      link_set_id pls_integer
    );
    type t_ended_runs is table of t_ended index by pls_integer;
    l_ended t_ended_runs;
    l_run t_ended;
  begin
    -- A part belongs to the run that built it, and is listed here once no live run shares it.
    with live as (
      select r.dataset_id, r.graph_id, r.link_set_id from jp_run_data r where r.status in ('running', 'done')
      union all
      select r.dataset_id, b.base_graph_id, b.base_link_set_id
      from jp_run_data r
      join jp_base_data b on b.graph_id = r.graph_id
      where r.status in ('running', 'done')
    ),
    ended as (
      select
        r.run_id,
        r.method,
        r.is_purged,
        case when r.dataset_id = r.run_id and d.dataset_id is null then r.run_id end as dataset_id,
        case when r.graph_id = r.run_id and g.graph_id is null then r.run_id end as graph_id,
        case when r.link_set_id = r.run_id and k.link_set_id is null then r.run_id end as link_set_id
      from jp_run_data r
      left join (select distinct l.dataset_id from live l) d on d.dataset_id = r.run_id
      left join (select distinct l.graph_id from live l) g on g.graph_id = r.run_id
      left join (select distinct l.link_set_id from live l) k on k.link_set_id = r.run_id
      where r.status not in ('running', 'done')
    )
    select e.run_id, e.method, e.is_purged, e.dataset_id, e.graph_id, e.link_set_id
    bulk collect into l_ended
    from ended e
    where e.is_purged = 0 or coalesce(e.dataset_id, e.graph_id, e.link_set_id) is not null
    order by e.run_id;

    for i in 1 .. l_ended.count loop
      l_run := l_ended(i);
      if l_run.is_purged = 0 then
        free_result(l_run.run_id, l_run.method);
      end if;
      if l_run.link_set_id is not null then
        free_links(l_run.link_set_id);
      end if;
      if l_run.graph_id is not null then
        free_graph(l_run.graph_id);
      end if;
      if l_run.dataset_id is not null then
        free_dataset(l_run.dataset_id);
        drop_tables(l_run.dataset_id);
        delete from jp_dataset_data d where d.dataset_id = l_run.dataset_id;
      end if;
      update jp_run_data r
      set r.is_purged = 1,
        r.dataset_id = case when l_run.dataset_id is null then r.dataset_id end,
        r.graph_id = case when l_run.graph_id is null then r.graph_id end,
        r.link_set_id = case when l_run.link_set_id is null then r.link_set_id end
      where r.run_id = l_run.run_id;
      commit;
    end loop;
  end free_unused;

end jp_purge;
/
