create or replace package body jp_rules as

  c_most_conditions constant pls_integer := 4;
  c_least_gain constant binary_double := 1.02d;
  c_sample constant pls_integer := 3000;
  c_least_per_cluster constant pls_integer := 40;
  -- Each rule is tried on its own cluster's sample and on strangers. With hundreds of rules, each gets fewer of those.
  c_all_strangers constant pls_integer := 300000;
  c_least_strangers constant pls_integer := 1000;
  c_longest_item constant pls_integer := 150;

  -- A bound lies from below_value up to, but short of, above_value: two neighbouring values of the sample.
  type t_condition is record (
    cluster_id pls_integer,
    term_id pls_integer,
    widens pls_integer,
    is_above pls_integer,
    below_value binary_double,
    above_value binary_double,
    feature_number pls_integer,
    column_name varchar2(128),
    form varchar2(10),
    item varchar2(4000),
    centre binary_double,
    spread binary_double
  );
  type t_conditions is table of t_condition index by pls_integer;

  procedure draw_cases(p_dataset in jp_dataset_data%rowtype, p_seed in number) is
    l_strangers pls_integer;
    l_thinning binary_double;
  begin
    jp_members.draw(c_sample, c_least_per_cluster, true, p_seed);
    jp_work.refill('jp_work_cells', 'select point_id, term_id, cell_value
      from (' || jp_terms.cells_sql(p_dataset, 'jp_work_drawn') || ')
      where term_id in (select t.term_id from jp_work_traits t where t.trait_rank is not null)');
    select greatest(c_least_strangers, floor(c_all_strangers / count(distinct d.cluster_id))), count(*)
    into l_strangers, l_thinning
    from jp_work_drawn d;
    l_thinning := greatest(l_thinning / l_strangers, 1d);
    jp_work.clear('jp_work_rule_cases');
    insert into jp_work_rule_cases (cluster_id, point_id, stands_for, own_rows, is_taken)
    select d.cluster_id, d.point_id, d.stands_for, d.stands_for, 1 from jp_work_drawn d where d.cluster_id > 0
    union all
    select t.cluster_id, d.point_id, d.stands_for * l_thinning, 0d, 1
    from jp_work_traits t
    cross join jp_work_drawn d
    where t.trait_rank = 1 and d.draw <= l_strangers and d.cluster_id <> t.cluster_id;
    jp_work.filled('jp_work_rule_cases');
  end draw_cases;

  -- The square of F-beta's beta.
  -- A later bound can shut out strangers but not win back members, so early ones spare them.
  function coverage_weight(p_dataset in jp_dataset_data%rowtype, p_step in pls_integer) return binary_double is
  begin
    if p_dataset.kind in ('numeric', 'places', 'mixed') then
      return power(2d, c_most_conditions - p_step);
    end if;
    return 1d;
  end coverage_weight;

  -- Running sums over each term's sorted values score every bound of every cluster at once.
  procedure choose_conditions(p_step in pls_integer, p_coverage_weight in binary_double) is
  begin
    insert into jp_work_conditions (cluster_id, step, term_id, widens, is_above, below_value, above_value)
    with totals as (
      select k.cluster_id, sum(k.own_rows) * p_coverage_weight as own_rows, sum(k.own_rows * k.is_taken) as hits,
        sum(k.stands_for * k.is_taken) as taken
      from jp_work_rule_cases k
      group by k.cluster_id
    ),
    by_value as (
      select /*+ leading(k t c) use_hash(t c) */ k.cluster_id, c.term_id, t.trait_rank, k.is_taken, c.cell_value,
        sum(k.own_rows) as hits, sum(k.stands_for) as taken
      from jp_work_rule_cases k
      join jp_work_traits t on t.cluster_id = k.cluster_id
      join jp_work_cells c on c.term_id = t.term_id and c.point_id = k.point_id
      where t.trait_rank is not null and (k.is_taken = 1 or c.term_id > 0)
      group by k.cluster_id, c.term_id, t.trait_rank, k.is_taken, c.cell_value
    ),
    running as (
      select v.cluster_id, v.term_id, v.trait_rank, v.is_taken, v.cell_value,
        lead(v.cell_value) over (partition by v.cluster_id, v.term_id, v.is_taken order by v.cell_value) as next_value,
        sum(v.hits) over (partition by v.cluster_id, v.term_id, v.is_taken order by v.cell_value) as hits_below,
        sum(v.taken) over (partition by v.cluster_id, v.term_id, v.is_taken order by v.cell_value) as taken_below,
        sum(v.hits) over (partition by v.cluster_id, v.term_id, v.is_taken) as all_hits,
        sum(v.taken) over (partition by v.cluster_id, v.term_id, v.is_taken) as all_taken
      from by_value v
    ),
    scored as (
      select /*+ use_hash(r t) */
        r.cluster_id, r.term_id, r.trait_rank, 1 - r.is_taken as widens, s.is_above, r.cell_value, r.next_value,
        t.hits / (t.own_rows + t.taken) as score_before,
        (case when s.is_above = 1 then r.all_hits - r.hits_below else r.hits_below end + (1 - r.is_taken) * t.hits)
          / (case when s.is_above = 1 then r.all_taken - r.taken_below else r.taken_below end
            + (1 - r.is_taken) * t.taken + t.own_rows) as score
      from running r
      join totals t on t.cluster_id = r.cluster_id
      cross join (select 0 as is_above from dual union all select 1 from dual) s
      where r.next_value is not null or (r.term_id > 0 and s.is_above = 0)
    ),
    -- Scores are rounded so that the order in which rows were added up never settles a tie.
    ranked as (
      select s.*,
        row_number() over (
          partition by s.cluster_id
          order by floor(s.score * 1e9d + 0.5d) desc, s.trait_rank, s.widens, s.is_above, s.cell_value
        ) as place
      from scored s
      where s.score > s.score_before * c_least_gain
    )
    select r.cluster_id, p_step, r.term_id, r.widens, r.is_above, r.cell_value, r.next_value
    from ranked r
    where r.place = 1;
  end choose_conditions;

  procedure apply_conditions(p_step in pls_integer) is
  begin
    merge /*+ use_hash(k m) */ into jp_work_rule_cases k
    using (
      select /*+ use_hash(o c x) */ o.cluster_id, o.point_id,
        case
          when c.is_above = 1 and x.cell_value > c.below_value
            or c.is_above = 0 and x.cell_value <= c.below_value then 1
          else 0
        end as is_met
      from jp_work_rule_cases o
      join jp_work_conditions c on c.cluster_id = o.cluster_id
      left join jp_work_cells x on x.point_id = o.point_id and x.term_id = c.term_id
      where c.step = p_step and o.is_taken <> c.widens
    ) m on (m.cluster_id = k.cluster_id and m.point_id = k.point_id)
    when matched then update set k.is_taken = m.is_met;
    commit;
  end apply_conditions;

  function scaled(p_condition in t_condition, p_bound in binary_double) return binary_double is
  begin
    return (p_bound - p_condition.centre) / p_condition.spread;
  end scaled;

  -- The bound with the fewest digits, in the source's units. A date's is a whole day, or else a whole second.
  function roundest(p_condition in t_condition) return number is
    l_middle number :=
      (p_condition.below_value + p_condition.above_value) / 2d * p_condition.spread + p_condition.centre;
    l_gap binary_double := (p_condition.above_value - p_condition.below_value) * p_condition.spread;
    l_coarsest pls_integer := case when p_condition.form = 'date' then 0 else -ceil(log(10d, l_gap)) - 2 end;
    l_unit number;
    l_bound number;
  begin
    for l_places in l_coarsest .. l_coarsest + case when p_condition.form = 'date' then 0 else 4 end loop
      l_unit := power(10, -l_places);
      for l_side in 0 .. 1 loop
        l_bound := round(round(l_middle, l_places) - l_side * l_unit, l_places);
        if scaled(p_condition, l_bound) >= p_condition.below_value
          and scaled(p_condition, l_bound) < p_condition.above_value
        then
          return l_bound;
        end if;
      end loop;
    end loop;
    return round(l_middle * 86400) / 86400;
  end roundest;

  function condition_text(p_condition in t_condition, p_bound in number, p_is_direction in boolean) return varchar2 is
    l_column varchar2(200) := case
      -- Under a linguistic sort order, the range A-Z takes in small letters.
      when regexp_like(p_condition.column_name, '^[A-Z][A-Z0-9_]*$', 'c')
        and p_condition.column_name = upper(p_condition.column_name) then lower(p_condition.column_name)
      else '"' || p_condition.column_name || '"'
    end;
    l_item varchar2(4000) := '''' || replace(substr(p_condition.item, 1, c_longest_item), '''', '''''')
      || case when length(p_condition.item) > c_longest_item then '...' end || '''';
    l_compared varchar2(300) := l_column || case when p_is_direction then ' / row_length' end
      || case when p_condition.is_above = 1 then ' > ' else ' <= ' end;
  begin
    if p_condition.form = 'number' then
      return l_compared || jp_format.number_text(p_bound);
    elsif p_condition.form = 'date' then
      return l_compared || case
        when p_bound = trunc(p_bound) then 'date ''' || to_char(date '1970-01-01' + p_bound, 'YYYY-MM-DD')
        else 'timestamp ''' || to_char(date '1970-01-01' + p_bound, 'YYYY-MM-DD HH24:MI:SS')
      end || '''';
    end if;
    return case when p_condition.form = 'category' then l_column || ' = ' else 'has ' end || l_item;
  end condition_text;

  -- A later bound on the same side of the same column is tighter, unless an "or" lies between them.
  function is_superseded(p_conditions in t_conditions, p_at in pls_integer) return boolean is
  begin
    for i in p_at + 1 .. p_conditions.count loop
      exit when p_conditions(i).widens = 1 or p_conditions(p_at).term_id > 0;
      if p_conditions(i).term_id = p_conditions(p_at).term_id
        and p_conditions(i).is_above = p_conditions(p_at).is_above then
        return true;
      end if;
    end loop;
    return false;
  end is_superseded;

  function written_and_counted(
    p_dataset in jp_dataset_data%rowtype,
    p_conditions in t_conditions,
    p_row_count in number
  ) return t_rule is
    type t_term_set is table of boolean index by pls_integer;
    l_joined t_term_set;
    l_rule t_rule;
    l_condition t_condition;
    l_bound number;
    l_alias varchar2(20);
    l_joins varchar2(32767);
    l_test varchar2(32767);
    l_word varchar2(5);
    l_last_word varchar2(5);
  begin
    for i in 1 .. p_conditions.count loop
      continue when is_superseded(p_conditions, i);
      l_condition := p_conditions(i);
      l_alias := case when l_condition.term_id < 0 then 'n' else 'c' end || abs(l_condition.term_id);
      if not l_joined.exists(l_condition.term_id) then
        l_joined(l_condition.term_id) := true;
        l_joins := l_joins || ' left join (' || jp_terms.term_cells_sql(p_dataset, l_condition.term_id,
          l_condition.feature_number) || ') ' || l_alias || ' on ' || l_alias || '.point_id = m.point_id';
      end if;
      l_word := case when l_test is null then null when l_condition.widens = 1 then ' or ' else ' and ' end;
      if l_word <> l_last_word then
        l_rule.rule_text := '(' || l_rule.rule_text || ')';
        l_test := '(' || l_test || ')';
      end if;
      l_last_word := l_word;
      l_bound := case when l_condition.term_id < 0 then roundest(l_condition) end;
      l_rule.rule_text := l_rule.rule_text || l_word
        || condition_text(l_condition, l_bound, jp_terms.is_direction(p_dataset));
      l_test := l_test || l_word || l_alias || case
        when l_bound is null then '.point_id is not null'
        else '.cell_value' || case when l_condition.is_above = 1 then ' > ' else ' <= ' end
          || jp_format.literal(scaled(l_condition, l_bound))
      end;
    end loop;
    execute immediate
      'select sum(hit) / sum(weight), sum(hit) / :row_count
      from (
        select m.weight, case when m.cluster_id = :cluster_id then m.weight * 1d else 0d end as hit
        from jp_work_members m' || l_joins || '
        where ' || l_test || '
      )'
      into l_rule.rule_precision, l_rule.rule_coverage
      using p_row_count, p_conditions(1).cluster_id;
    return l_rule;
  end written_and_counted;

  function learned(p_dataset in jp_dataset_data%rowtype, p_seed in number) return t_rules is
    type t_by_cluster is table of t_conditions index by pls_integer;
    l_all t_conditions;
    l_by_cluster t_by_cluster;
    l_next pls_integer;
    l_rule t_rule;
    l_no_rule t_rule;
    l_rules t_rules;
  begin
    jp_work.clear('jp_work_conditions');
    if jp_terms.has_terms(p_dataset) then
      draw_cases(p_dataset, p_seed);
      for l_step in 1 .. c_most_conditions loop
        choose_conditions(l_step, coverage_weight(p_dataset, l_step));
        exit when l_step = c_most_conditions;
        apply_conditions(l_step);
      end loop;
      commit;
    end if;

    -- With no "or" the order is free, and the two bounds of a column read best together.
    select c.cluster_id, c.term_id, c.widens, c.is_above, c.below_value, c.above_value,
      t.feature_number, t.column_name, t.form, t.item, t.centre, t.spread
    bulk collect into l_all
    from jp_work_conditions c
    join jp_work_traits t on t.cluster_id = c.cluster_id and t.term_id = c.term_id
    order by
      case when max(c.widens) over (partition by c.cluster_id) = 0 then t.trait_rank * 2 - c.is_above end,
      c.step;
    for i in 1 .. l_all.count loop
      l_next := 1;
      if l_by_cluster.exists(l_all(i).cluster_id) then
        l_next := l_by_cluster(l_all(i).cluster_id).count + 1;
      end if;
      l_by_cluster(l_all(i).cluster_id)(l_next) := l_all(i);
    end loop;

    for c in (
      select m.cluster_id, sum(m.weight) as row_count
      from jp_work_members m where m.cluster_id > 0 group by m.cluster_id
    ) loop
      l_rule := l_no_rule;
      if l_by_cluster.exists(c.cluster_id) then
        l_rule := written_and_counted(p_dataset, l_by_cluster(c.cluster_id), c.row_count);
      end if;
      l_rule.cluster_id := c.cluster_id;
      l_rules(l_rules.count + 1) := l_rule;
    end loop;
    return l_rules;
  end learned;

end jp_rules;
/
